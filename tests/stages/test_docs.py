"""The documentation's worked example matches the build, and its links resolve."""

import re

import pytest

from support.command import ROOT
from support.lazy_build import LazyBuild

DOCS = ROOT / "docs"


def test_worked_example_matches_the_build(tmp_path):
    page = (DOCS / "how-it-works.md").read_text()
    table = [line.strip("| ").split(" | ") for line in re.findall(r"^\| 0\..*", page, re.MULTILINE)]
    rows = [
        f"{score},{int(n < int(churner_count))}"
        for score, churner_count, *_ in table
        for n in range(10)
    ]
    database = LazyBuild(
        tmp_path,
        scores="\n".join(["score,is_churned", *rows]),
        costs="scenario,customer_value,contact_cost,save_rate\ncall,100,10,0.3",
    )
    query = """
        select format('{} {} {} {:.0f} {} {:.2f}', cutoff, tp, fp, total_cost,
            if(cutoff in (select cutoff from int_churnline__roc_convex_hull), 'yes', 'no'),
            probability)
        from churnline__cost_per_cutoff
        join (select distinct score, probability from churnline__scores) on cutoff = score
        order by cutoff desc
    """
    assert database.fetch_column(query) == [" ".join([score, *rest]) for score, _, *rest in table]
    assert database.fetch_rows("select cutoff, total_cost from churnline__recommendations") == [
        (0.45, 3520)
    ]


@pytest.mark.parametrize(
    "page", [*ROOT.glob("*.md"), *DOCS.glob("*.md")], ids=lambda page: page.name
)
def test_relative_links_and_anchors_resolve(page):
    for target, heading in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        linked_path = page.parent / target if target else page
        assert linked_path.exists(), target
        if heading:
            titles = re.findall(r"^#+ (.*)", linked_path.read_text().lower(), re.MULTILINE)
            assert heading in [re.sub(r"[^\w -]", "", title).replace(" ", "-") for title in titles]
