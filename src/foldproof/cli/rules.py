"""foldproof rules"""

import click


@click.command("rules")
@click.argument("rule", required=False)
@click.option("--markdown", is_flag=True, help="Print the whole manual, in Markdown.")
def command(rule: str | None, markdown: bool) -> None:
    """List the audit's rules, or explain one."""
    from foldproof.api.manual import rule_list, rule_page, rules_manual

    if rule:
        click.echo(rule_page(rule))
    else:
        click.echo(rules_manual() if markdown else rule_list())
