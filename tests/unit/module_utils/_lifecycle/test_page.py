from html.parser import HTMLParser

from ansible_collections.blindspot.openshift.plugins.module_utils._lifecycle import page, report

SCRIPT = '"><script>alert(1)</script>'


def hop(subject, state="ok", detail=""):
    return {
        "role": "windows_logging",
        "subject": subject,
        "hop": "delivery",
        "state": state,
        "detail": detail,
        "fix": "Mend.",
    }


def rendered(*hops):
    cluster = {"server": "https://api", "id": "c1", "ok": all(one["state"] != "broken" for one in hops)}
    return page.render([{**cluster, "installed": {}, "hops": hops}], "at noon")


def test_problems_come_first_and_a_shared_one_stands_once():
    many = [hop(f"down-{number}", "broken", "HTTP 502") for number in range(20)]
    text = rendered(*(hop(f"up-{number}") for number in range(200)), hop("odd", "warning", "slow"), *many)
    assert text.index("HTTP 502") < text.index("slow") < text.index("<table>") < text.index("200 are in order")
    assert (text.count("<p>HTTP 502"), "and 12 more" in text, "at noon" in text) == (1, True, True)


def test_a_nodes_text_stays_text_and_nothing_is_loaded():
    tags = []
    parser = HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.extend([tag, *dict(attributes)])
    parser.feed(rendered(hop(SCRIPT, "broken", SCRIPT)))
    assert "table" in tags and not {"script", "src", "href"} & set(tags)


def test_only_the_problems():
    lines = report.problems_only([hop("fine"), hop("down", "broken", "HTTP 502")])
    assert ("fine" in str(lines), "HTTP 502" in str(lines), lines[-1]) == (False, True, "1 of 2 findings are in order.")
