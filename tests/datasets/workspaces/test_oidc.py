"""Single sign-on changes the installed apps, so these tests share one real server."""

import re
import subprocess
from pathlib import Path

import pytest
import requests
from playwright.sync_api import expect

from tests.browser import check_page, window
from tests.datasets.workspaces.provider import CLIENT_ID, CLIENT_SECRET, Provider
from tests.factories import PASSWORD
from tests.server import Server


@pytest.fixture(scope="module")
def company(tmp_path_factory):
    server = Server(tmp_path_factory.mktemp("oidc"))
    with Provider() as server.provider:
        server.env |= {
            "GOLDBENCH_OIDC_ISSUER": server.provider.url,
            "GOLDBENCH_OIDC_CLIENT_ID": CLIENT_ID,
            "GOLDBENCH_OIDC_CLIENT_SECRET": CLIENT_SECRET,
            "GOLDBENCH_OIDC_NAME": "Acme ID",
            "GOLDBENCH_OIDC_SIGNUP": "staff.example",
        }
        server.command(
            "adduser", "head", "--workspace", "QA", "--superuser", GOLDBENCH_PASSWORD=PASSWORD
        )
        server.start("--no-worker")
        server.head = Visitor(server)
        server.head.submit("/sign-in", login="head", password=PASSWORD)
        server.workspace = f"/api/v1/workspaces/{server.head.me['workspace']['id']}"
        yield server
        server.stop()


class Visitor:
    def __init__(self, server):
        self.url, self.provider, self.session = server.url, server.provider, requests.Session()
        self.session.trust_env = False

    def get(self, path):
        return self.session.get(self.url + path)

    def submit(self, path, json=None, **form):
        self.get("/account/forgotten")  # any page gives the CSRF cookie
        headers = {"X-CSRFToken": self.session.cookies["csrftoken"]}
        return self.session.post(self.url + path, form or None, json, headers=headers)

    def way_back(self, claims, path="/sign-in/oidc", **form):
        self.provider.claims = claims
        leaving = self.submit(path, provider="1", **form)
        consent = self.session.get(leaving.headers["Refresh"].removeprefix("0; url="))
        return re.search('href="(.+?)"', consent.text)[1]

    def arrive(self, *args, **kwargs):
        return self.session.get(self.way_back(*args, **kwargs))

    @property
    def me(self):
        reply = self.get("/api/v1/me")
        return reply.json() if reply.ok else None


@pytest.fixture
def visitor(company):
    return Visitor(company)


def invitation(company):
    made = company.head.submit(f"{company.workspace}/invitations", {"role": "reviewer"})
    return f"/invitations/{made.json()['secret']}"


def staff(name, **claims):
    return {"sub": name, "email": f"{name}@staff.example", "email_verified": True, **claims}


@pytest.mark.parametrize(
    "claims",
    [
        staff("outsider", email="outsider@other.example"),
        staff("unverified", email_verified=False),
        staff("lookalike", email="lookalike@notstaff.example"),
        {"sub": "namesake", "preferred_username": "head"},
    ],
    ids=lambda claims: claims["sub"],
)
def test_there_is_no_open_sign_up(visitor, claims):
    reply = visitor.arrive(claims)
    assert (reply.status_code, visitor.me) == (403, None)
    assert "Ask your team for an invitation" in reply.text
    assert 'href="/sign-in">Back to sign-in' in reply.text


def test_a_refusal_by_the_provider_says_whom_to_ask(visitor):
    back = re.sub(r"code=\w+", "error=access_denied", visitor.way_back(staff("unassigned")))
    reply = visitor.session.get(back)
    assert (reply.status_code, visitor.me) == (401, None)
    assert "ask whoever manages Acme ID" in reply.text


def test_an_invitation_lets_one_person_in_for_good(company, visitor):
    link, claims = invitation(company), {"sub": "guest", "preferred_username": "검토 자"}
    late = Visitor(company)
    too_late = late.way_back({"sub": "late"}, link)

    visitor.arrive(claims, link)

    assert (visitor.me["username"], visitor.me["role"]) == ("검토자", "reviewer")
    assert "no password here" in visitor.get("/account").text
    company.provider.claims = {"sub": "late"}
    assert late.session.get(too_late).status_code == 404
    assert late.arrive({"sub": "late"}).status_code == 403  # no account was left behind
    again = Visitor(company)
    assert again.arrive(claims, next="/trash").url == f"{company.url}/trash"
    assert again.me["username"] == "검토자"


def test_the_operators_domain_gives_an_account_but_no_workspace_and_no_others_name(visitor):
    landing = visitor.arrive(staff("newcomer", preferred_username="HEAD"))
    assert "You are in no workspace" in landing.text
    assert visitor.me == {
        "username": "HEAD2",
        "is_superuser": False,
        "workspace": None,
        "role": None,
    }


@pytest.mark.parametrize("verified", [True, False])
def test_a_mail_address_never_opens_an_existing_account(company, visitor, verified):
    Visitor(company).arrive(staff("first"))
    reply = visitor.arrive(staff("first", sub="second", email_verified=verified))
    assert (reply.status_code, visitor.me) == (409 if verified else 403, None)


def test_connecting_takes_the_password_and_an_identity_that_is_free(company, visitor):
    head, form = company.head, {"change": "connect", "connect-current": PASSWORD}
    assert "not your password" in head.submit("/account", **form | {"connect-current": "no"}).text
    Visitor(company).arrive(staff("taken"))
    assert head.arrive(staff("taken"), "/account", **form).status_code == 409

    assert "Connected" in head.arrive({"sub": "boss"}, "/account", **form).text

    visitor.arrive({"sub": "boss"})
    assert visitor.me["username"] == "head"
    assert head.get(f"{company.workspace}/audit?action=account.provider_connected").json()["count"]
    assert "boss" in head.get("/admin/socialaccount/socialaccount/").text


def test_a_deactivated_person_stays_out(company, visitor):
    visitor.arrive(staff("leaver"))
    company.command("deactivate", "leaver")
    assert visitor.me is None
    assert "switched off" in visitor.arrive(staff("leaver")).text
    assert visitor.me is None


def test_the_way_back_serves_once_and_only_the_browser_that_left(company, visitor):
    back, other = visitor.way_back(staff("careful")), Visitor(company)
    assert (other.session.get(back).status_code, other.me) == (401, None)
    assert visitor.session.get(back).ok
    assert visitor.session.get(back).status_code == 401


@pytest.mark.parametrize("wrong", [{"aud": "another"}, {"iss": "another"}, {"exp": 1}], ids=str)
def test_a_wrong_id_token_is_refused(company, visitor, monkeypatch, wrong):
    monkeypatch.setattr(company.provider, "id_token", wrong)
    assert (visitor.arrive(staff("misled")).status_code, visitor.me) == (502, None)


def test_a_provider_that_is_down_gives_a_message_and_logs_no_secret(company, visitor, monkeypatch):
    Visitor(company).arrive(staff("punctual"))
    back = visitor.way_back(staff("patient"))
    monkeypatch.setattr(company.provider, "is_down", True)
    for reply in visitor.session.get(back), visitor.submit("/sign-in/oidc"):
        assert reply.status_code == 502
        assert "Signing in with Acme ID failed" in reply.text
    log = company.log.read_text()
    assert "503" in log
    assert CLIENT_SECRET not in log
    stored = b"".join(map(Path.read_bytes, Path(company.env["GOLDBENCH_DATA"]).glob("*.sqlite3*")))
    assert b"staff.example" in stored
    assert b"the-access-token" not in stored


def test_in_a_browser(company, browser):
    company.provider.claims = {"sub": "browser", "preferred_username": "teammate"}
    with window(browser, company.url) as page:
        page.goto("/sign-in")
        check_page(page, "sign-in-oidc")
        page.goto(invitation(company))
        check_page(page, "invitation-oidc")
        page.get_by_role("button", name="Continue with Acme ID").click()
        page.get_by_role("link", name="Allow").click()
        expect(page.get_by_title("Your account")).to_contain_text("teammate")


def test_nothing_of_it_is_loaded_without_a_provider(server):
    code = (
        "import sys; from django.urls import reverse; reverse('oidc-start');"
        "print([name for name in ('jwt', 'allauth.socialaccount.models') if name in sys.modules])"
    )
    assert server.command("shell", "-v0", "-c", code).strip() == "[]"


def test_a_provider_without_tls_is_refused(server):
    env = server.env | {"GOLDBENCH_OIDC_ISSUER": "http://id.example"}
    done = subprocess.run([*server.manage, "check"], env=env, capture_output=True, text=True)
    assert "must start with https://" in done.stderr
