"""axe-core's verdict on a page as it is now, in both themes."""

from axe_playwright_python.base import AXE_SCRIPT

# Only the rules about colour can tell the themes apart.
_RUN = """async within => {
  const found = [];
  for (const [theme, runOnly] of [["light"], ["dark", ["color-contrast", "link-in-text-block"]]]) {
    document.documentElement.dataset.theme = theme;
    const { violations } = await axe.run(within, { resultTypes: ["violations"], ...(runOnly && { runOnly }) });
    for (const { id, impact, nodes } of violations.filter(it => ["serious", "critical"].includes(it.impact))) {
      const [{ target, failureSummary }] = nodes;
      found.push(`${location.pathname} ${theme} ${id} (${nodes.length}): ${target} ${failureSummary}`);
    }
  }
  return found;
}"""


def serious_faults(page, within="html"):
    if not page.evaluate("() => 'axe' in window"):
        page.evaluate(AXE_SCRIPT)
    return page.evaluate(_RUN, within)
