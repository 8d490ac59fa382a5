"""Each header below is sent to the test's own loopback server."""

import re
from importlib.resources import files

import pytest

DECISION = {"decisions": [{"term": "hot", "neighbor": "warm", "decision": "accept"}]}


@pytest.mark.parametrize(
    "host", ["other.example", "localhost.other.example:80", "x@localhost", "192.0.2.1", ""]
)
@pytest.mark.parametrize("path", ["/", "/api/word?term=hot"])
def test_a_foreign_host_is_refused(client, host, path):
    assert client.get(path, headers={"Host": host}).status_code == 403


@pytest.mark.parametrize("host", ["localhost:9000", "LOCALHOST", "[::1]:8765"])
def test_loopback_is_known_by_any_name_and_through_a_tunnel(client, host):
    assert client.get("/api/health", headers={"Host": host}).status_code == 200


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "http://other.example"},
        {"Origin": "null"},
        {"Origin": "http://127.0.0.1:1"},
        {"Sec-Fetch-Site": "cross-site"},
    ],
)
def test_a_write_from_another_site_is_refused(client, review, headers):
    assert client.post("/api/decisions", json=DECISION, headers=headers).status_code == 403
    assert not review.exists()
    own = {"Origin": str(client.base_url).rstrip("/")}
    assert client.post("/api/decisions", json=DECISION, headers=own).status_code == 200


def test_bodies_are_capped_and_must_be_json(client, review):
    as_json = {"Content-Type": "application/json"}
    assert client.post("/api/decisions", data=DECISION).status_code == 415
    assert client.post("/api/decisions", json=DECISION | {"term": "x" * 20_000}).status_code == 413
    assert client.post("/api/decisions", content=iter([b"{}"]), headers=as_json).status_code == 411
    for body in (b"{", b"[]", b"\xff", b'{"term": "\\ud800", "neighbor": " ", "decision": null}'):
        assert client.post("/api/decisions", content=body, headers=as_json).status_code == 400
    assert not review.exists()


@pytest.mark.parametrize(
    ("path", "status"),
    [
        ("word?term=" + "x" * 61_000, 414),
        ("word?term=" + "x" * 1001, 400),
        ("word?term=hot&top=201", 400),
        ("word?term=hot&where=year", 400),
        ("word?term=hot&where=color=red", 422),
        ("word?term=%00%ff", 404),
        ("word", 400),
        ("concordance?term=hot&top=201", 400),
        ("concordance?term=hot&top=10001&format=csv", 400),
        ("concordance?term=hot&width=51", 400),
        ("concordance?term=hot&offset=-1", 400),
        ("collocates?term=hot&window=21", 400),
        ("complete?prefix=h&top=51", 400),
        ("review?top=1000001", 400),
        ("export?to=solr&top=101", 400),
        ("export?to=solr&min_score=nan", 400),
    ],
    ids=lambda value: str(value)[:50],
)
def test_a_request_past_a_limit_gets_a_message(client, path, status):
    response = client.get(f"/api/{path}")
    assert response.status_code == status and response.json()["error"]


def test_no_route_takes_the_name_of_a_file(client, review):
    private = review.with_name("private.txt")
    private.write_text("hot\tprivateword\taccept\n")
    paths = [f"/static/{private}", "/static/..%2fapp.py", "/static/%2e%2e/app.py", "/static/..%5capp.py"]
    paths += [f"/api/export?to=solr&{name}={private}" for name in ("review", "stop_list", "out")]
    for path in paths:
        response = client.get(path)
        assert response.status_code in (400, 404) and "privateword" not in response.text


def test_the_page_loads_nothing_from_elsewhere_and_parses_no_markup(client):
    assert "default-src 'self'" in client.get("/").headers["content-security-policy"]
    for file in (files("wordkin.web") / "static").iterdir():
        text = client.get(f"/static/{file.name}").raise_for_status().text
        assert not re.search(r"https?://(?!www\.w3\.org/2000/svg)|innerHTML|insertAdjacentHTML", text)
