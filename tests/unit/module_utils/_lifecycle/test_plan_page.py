from ansible_collections.blindspot.openshift.plugins.module_utils._lifecycle import plan_page


def test_a_users_backticks_cannot_end_their_block_and_a_failure_comes_first():
    page = plan_page.render("title", ["```", "<script>"], ["failed: a"], [])
    assert page.endswith("````text\n```\n<script>\n````\n")
    assert page.index("failed: a") < page.index("## What changes")
