import pytest
import yaml

from foldproof.claims.judge import judge_claims


@pytest.fixture
def judged(tmp_path):
    """Judges claims given as YAML text or as a dict."""

    def judge(claims, record=None, **options):
        text = claims if isinstance(claims, str) else yaml.safe_dump(claims, sort_keys=False)
        (tmp_path / "claims.yaml").write_text(f"title: A paper\n{text}", encoding="utf-8")
        return judge_claims(tmp_path / "claims.yaml", record, **options)

    return judge
