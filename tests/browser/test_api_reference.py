from playwright.sync_api import expect


def test_the_reference_is_browsed_and_tried_offline_under_the_strict_policy(hall, device):
    _, server = hall
    page = device(server.address)
    policy = page.goto("/api/v1/docs").headers["content-security-policy"]
    assert "default-src 'none'" in policy and "unsafe" not in policy
    page.get_by_text("Read your account and its chips.").click()
    page.get_by_role("button", name="Try it out").click()
    page.get_by_role("button", name="Execute").click()
    expect(page.locator(".live-responses-table")).to_contain_text("not_signed_in")
