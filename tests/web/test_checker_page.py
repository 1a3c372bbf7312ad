import re


def test_the_checker_opens_for_anyone_and_allows_only_its_own_parts(app):
    response = app.test_client().get("/check.html")
    assert (response.status_code, response.mimetype) == (200, "text/html")
    assert "Content-Disposition" not in response.headers
    policy = response.headers["Content-Security-Policy"].removesuffix("; frame-ancestors 'none'")
    assert f'content="{policy}"' in response.text
    for tag in ("script", "style"):
        allowed = re.search(f"{tag}-src ([^;]+)", policy)[1].split()
        assert all(source.startswith("'sha256-") for source in allowed)
        assert len(allowed) == response.text.count(f"<{tag}>") > 0
