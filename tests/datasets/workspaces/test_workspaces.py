import pytest
from django.contrib.auth.models import Group

from datasets.models import Dataset, Hold
from datasets.workspaces.models import Workspace
from goldens.models import Revision
from tests.clients import Api, ok, refused, signed_in
from tests.evalruns.factories import SuiteFactory, TargetFactory
from tests.factories import DatasetFactory, UserFactory

JSON = "application/json"


def test_creating_a_workspace_switches_the_browser_to_it(owner, workspace):
    client = signed_in(owner)
    made = ok(client.post("/api/v1/workspaces", {"name": " 품질팀 "}, JSON), 201)
    me = ok(client.get("/api/v1/me"))
    assert (me["workspace"]["id"], me["role"], made["name"]) == (made["id"], "owner", "품질팀")

    me = ok(client.patch("/api/v1/me", {"workspace": workspace.pk}, JSON))
    assert (me["workspace"]["name"], me["role"]) == ("Support", "member")


def test_a_page_acts_in_the_workspace_that_it_shows(owner, workspace, stranger):
    client, body = signed_in(owner), {"name": "New", "scope": "workspace"}
    switched_to = ok(client.post("/api/v1/workspaces", {"name": "Other tab"}, JSON), 201)["id"]
    assert f'data-workspace="{switched_to}"' in client.get("/datasets").text

    for shown, home in [(workspace.pk, workspace.pk), (stranger.active_workspace_id, switched_to)]:
        made = ok(client.post("/api/v1/datasets", body, JSON, headers={"X-Workspace": shown}), 201)
        assert Dataset.objects.get(pk=made["id"]).workspace_id == home


def test_nobody_switches_to_a_workspace_that_they_are_not_in(stranger, workspace):
    refused(signed_in(stranger).patch("/api/v1/me", {"workspace": workspace.pk}, JSON), 404)


def test_a_blank_name_is_refused(head, workspace):
    refused(head.post("/workspaces", {"name": " "}), 400)
    refused(head.patch(f"/workspaces/{workspace.pk}", {"name": " "}), 400)
    assert ok(head.patch(f"/workspaces/{workspace.pk}", {"name": "Care"}))["name"] == "Care"


def test_a_new_role_counts_at_once(head, api, owner, member_path):
    ok(head.patch(member_path(owner), {"role": "viewer"}))
    refused(api.post("/datasets", {"name": "New", "scope": "workspace"}), 403)
    ok(head.patch(member_path(owner), {"role": "manager"}))
    assert ok(api.get("/me"))["role"] == "manager"
    refused(head.patch(member_path(owner), {"role": "king"}), 400)


def test_an_admin_neither_makes_nor_touches_owners(head, person, owner, member_path):
    admin = Api(person("admin"))
    refused(admin.patch(member_path(owner), {"role": "owner"}), 403)
    refused(admin.patch(member_path(head.user), {"role": "viewer"}), 403)
    refused(admin.delete(member_path(head.user)), 403)
    ok(admin.patch(member_path(owner), {"role": "admin"}))


def test_the_last_owner_stays(head, teammate, member_path):
    refused(head.delete(member_path(head.user)), 409)
    refused(head.patch(member_path(head.user), {"role": "admin"}), 409)
    ok(head.patch(member_path(teammate), {"role": "owner"}))
    ok(head.delete(member_path(head.user)), 204)


def test_leaving_ends_grants_assignments_and_tokens(api, dataset, teammate, member_path):
    url = f"/datasets/{dataset.pk}"
    ok(api.put(f"{url}/editors", {"usernames": ["teammate"]}))
    ok(api.post(f"{url}/goldens", {"input": "Hello?", "assignees": ["teammate"]}), 201)
    theirs = DatasetFactory(owner=teammate)
    leaver, personal = Api(teammate), Api(teammate, workspace=None)

    ok(leaver.delete(member_path(teammate)), 204)

    refused(leaver.get("/me"), 401)
    assert ok(personal.get("/me"))["workspace"] is None
    assert signed_in(teammate).get(f"/datasets/{theirs.pk}/settings").status_code == 404
    assert ok(api.get(url))["editors"] == []
    assert ok(api.get(f"{url}/goldens"))["results"][0]["assignees"] == []
    assert ok(api.get(f"/datasets/{theirs.pk}"))["owner"] == "teammate"


@pytest.mark.django_db(transaction=True)
def test_deleting_a_workspace_leaves_only_personal_things(head, api, owner, workspace):
    ok(api.post("/datasets/samples", {"scope": "workspace"}), 201)
    SuiteFactory(owner=owner, target=TargetFactory(owner=owner))
    personal = DatasetFactory(owner=owner, scope="personal")

    ok(head.delete(f"/workspaces/{workspace.pk}"), 204)

    assert list(Dataset.objects.all()) == [personal]
    assert not any(model.objects.exists() for model in [Revision, Group, Workspace])
    assert signed_in(owner).get("/datasets").status_code == 200


def test_a_run_keeps_its_workspace_whole(head, owner, workspace):
    _idle, busy = DatasetFactory.create_batch(2, owner=owner)
    Hold.objects.create(run_id="the-run", dataset=busy, locks_goldens=False)
    assert "the-run" in refused(head.delete(f"/workspaces/{workspace.pk}"), 409)["message"]
    assert Dataset.objects.count() == 2


@pytest.mark.parametrize("others", [1, 12])
def test_lists_take_a_fixed_number_of_queries(head, workspace, others, django_assert_num_queries):
    UserFactory.create_batch(others, active_workspace=workspace)
    for _ in range(others):
        ok(head.post(f"/workspaces/{workspace.pk}/invitations", {"role": "viewer"}), 201)
        Api(head.user)
    client, url = signed_in(head.user), f"/workspaces/{workspace.pk}"
    for path, queries in {
        "/api/v1/workspaces": 4,
        "/api/v1/tokens": 3,
        f"/api/v1{url}/members": 5,
        f"/api/v1{url}/invitations": 5,
        f"{url}/members": 8,
        "/account/tokens": 6,
    }.items():
        with django_assert_num_queries(queries):
            assert client.get(path).status_code == 200
