"""JUnit XML: a test case for each rule, which fails when the rule fails the gate."""

from xml.etree.ElementTree import Element, SubElement, indent, tostring

from foldproof.record.findings import Audit, Finding, RuleResult
from foldproof.report.formats.phrases import details, one_line, stamps, where

COUNTS = {"failures": "failure", "errors": "error", "skipped": "skipped"}


def as_junit(audit: Audit) -> str:
    root = Element("testsuites", name="foldproof")
    suite = SubElement(root, "testsuite", name=one_line(audit.subject))
    properties = SubElement(suite, "properties")
    for name, value in (("quick", audit.quick), ("simulated", audit.simulated)):
        SubElement(properties, "property", name=name, value=str(value).lower())
    # An unused waiver is a finding of no rule.
    others = {f.rule: RuleResult(f.rule, "failed", f.message) for f in audit.findings}
    for rule in audit.rules:
        others.pop(rule.rule, None)
    for rule in (*audit.rules, *others.values()):
        suite.append(_case(audit, rule))
    if notes := stamps(audit) + audit.notes:
        SubElement(suite, "system-out").text = "\n".join(map(one_line, notes))
    for element in (root, suite):
        element.set("tests", str(len(suite.findall("testcase"))))
        for attribute, tag in COUNTS.items():
            element.set(attribute, str(len(suite.findall(f"testcase/{tag}"))))
    indent(root)
    return tostring(root, encoding="us-ascii", xml_declaration=True).decode()


def _case(audit: Audit, rule: RuleResult) -> Element:
    case = Element("testcase", classname=one_line(audit.subject), name=one_line(rule.rule))
    findings = [finding for finding in audit.findings if finding.rule == rule.rule]
    failing = [f for f in findings if f.severity in ("error", audit.fail_on) and not f.waived]
    summary = f"{rule.status}: {one_line(rule.reason)}"
    if failing:
        message, severity = one_line(failing[0].message), failing[0].severity
        failure = SubElement(case, "failure", message=message, type=severity)
        failure.text = "\n\n".join(map(_describe, failing))
    elif rule.status == "unverified":
        SubElement(case, "error", message=summary, type="unverified")
    elif rule.status in ("not-applicable", "waived"):
        SubElement(case, "skipped", message=summary)
    rest = [_describe(finding) for finding in findings if finding not in failing]
    SubElement(case, "system-out").text = "\n\n".join([summary, *rest])
    return case


def _describe(finding: Finding) -> str:
    first = one_line(f"{where(finding.location)}: {finding.severity}: {finding.message}")
    return "\n".join([first, *(f"{label}: {text}" for label, text in details(finding))])
