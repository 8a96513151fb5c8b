import pytest


def test_sound_data_passes(study):
    record = study.write({(2, "weight"): "", (3, "weight"): ""}).check()
    assert record.contract.checks >= 12 and not record.contract.breaches and not record.undecided


@pytest.mark.parametrize(
    ("cells", "place", "words"),
    [
        ({(4, "Age"): 777}, "data.columns.age.max", "above its maximum of 100 in 1 row (line 4)"),
        ({(4, "Age"): 41.777}, "data.columns.age.type", "not a whole number"),
        ({(5, "Age"): ""}, "data.columns.age.max_missing", "(line 5)"),
        ({(n, "weight"): 7.77 for n in range(3, 10)}, "data.columns.weight.min", "6, 7, ...)"),
        ({(n, "weight"): "" for n in (3, 4, 9)}, "data.columns.weight.max_missing", "15.0%"),
        ({(6, "sex"): "777"}, "data.columns.sex.levels", "(line 6)"),
        ({(6, "id"): 777, (9, "id"): 777}, "data.id", "repeats in 2 rows (lines 6, 9)"),
        ({(6, "id"): ""}, "data.id", "is missing in 1 row (line 6)"),
    ],
)
def test_a_breach_gives_key_and_lines_and_no_value(study, cells, place, words):
    (breach,) = study.write(cells).check().contract.breaches
    assert breach.place == place and words in breach.message
    assert "77" not in breach.message + breach.fix


def test_the_fingerprint_message_gives_the_observed_one(study):
    (breach,) = study.write(fingerprint="sha256:" + "0" * 64).check().contract.breaches
    observed = breach.message.split()[-1]
    assert breach.place == "data.fingerprint"
    assert not study.write(fingerprint=observed).check().contract.breaches


def test_a_simulation_skips_the_fingerprint_and_teams_files(study):
    study.write(fingerprint="sha256:" + "0" * 64, pandera="absent.yaml")
    assert not study.check(simulate=True).contract.breaches


def test_an_external_file_has_its_own_lines_and_ids(study):
    study.write({(4, "Age"): 777}).file.rename(study.folder / "other.csv")
    study.write(splits={"other": {"kind": "external", "file": "other.csv"}})
    (breach,) = study.check().contract.breaches
    assert breach.message.endswith("(line 4), in other.csv")
