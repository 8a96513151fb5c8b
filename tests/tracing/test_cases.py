"""Each script in audits/cases/scripts: a leak is named on its line; a clean one passes."""


def test_case(script_case, traced):
    result = traced(script_case.source, imports="", **script_case.options)
    assert not any("could not be followed" in note for note in result.record.notes)
    if not script_case.rules:
        assert (result.errors, result.doubts) == ([], "")
        return
    lines = [line for rule, line in result.errors if rule in script_case.rules]
    assert lines, (result.errors, result.doubts)
    assert lines[0] in script_case.lines
    assert len({rule for rule, _ in result.errors}) <= 3
