import json

import pytest
from django.contrib import admin
from django.contrib.admin.utils import label_for_field
from django.contrib.auth.models import Group
from django.urls import reverse
from django.utils import translation

from datasets.models import Dataset, Hold
from datasets.workspaces.models import Membership, User, Workspace
from goldens.models import Revision
from tests.clients import Api, ok, refused, signed_in
from tests.factories import PASSWORD, DatasetFactory, UserFactory


class Operator:
    def __init__(self):
        self.user = UserFactory(username="operator", is_staff=True, is_superuser=True)
        self.client = signed_in(self.user)

    def get(self, view, *args, **query):
        return self.client.get(reverse(f"admin:{view}", args=args), query, follow=True)

    def post(self, view, *args, **form):
        response = self.client.post(reverse(f"admin:{view}", args=args), form, follow=True)
        assert response.status_code == 200
        return response.text

    def act(self, model, action, *ids, **form):
        return self.post(f"{model}_changelist", action=action, _selected_action=ids, **form)


@pytest.fixture
def operator(db):
    return Operator()


@pytest.fixture
def goldens(api, dataset):
    """The path of a dataset's goldens, of which it has three."""
    path = f"/datasets/{dataset.pk}/goldens"
    rows = [
        {"input": question, "comments": "Old", "custom_columns": {"team": "care"}}
        for question in ["환불 기간은?", "Shipping?", "Hours?"]
    ]
    ok(api.post(path, rows), 201)
    return path


def first(api, goldens):
    return ok(api.get(goldens))["results"][0]


def test_every_list_search_and_form_opens(operator, api, dataset, goldens, teammate, person):
    ok(api.put(f"/datasets/{dataset.pk}/editors", {"usernames": ["teammate"]}))
    ok(api.post(f"/datasets/{dataset.pk}/versions"), 201)
    inviter = Api(person("admin"))
    ok(inviter.post(f"/workspaces/{dataset.workspace_id}/invitations", {"role": "viewer"}), 201)
    for model in admin.site._registry:
        if (app := model._meta.app_label) in {"workspaces", "datasets", "goldens"}:
            name = f"{app}_{model._meta.model_name}"
            assert operator.get(f"{name}_changelist").context["cl"].result_count
            assert operator.get(f"{name}_changelist", q="x").status_code == 200
            assert operator.get(f"{name}_change", model.objects.first().pk).status_code == 200


def test_the_admin_is_for_superusers(owner):
    assert signed_in(owner).get("/admin/", follow=True).status_code == 403


def test_an_operator_sets_a_password_and_switches_an_account_off(operator, api, owner):
    new = "a brand new password"
    operator.post("auth_user_password_change", owner.pk, password1=new, password2=new)
    operator.post("workspaces_user_change", owner.pk, username="owner")
    assert User.objects.get(pk=owner.pk).check_password(new)
    refused(api.get("/me"), 401)


def test_an_operator_adds_a_user_but_no_twin_and_keeps_their_own_rights(operator):
    operator.post("workspaces_user_add", username="new", password1=PASSWORD, password2=PASSWORD)
    assert User.objects.get(username="new").check_password(PASSWORD)
    assert "has this username" in operator.post(
        "workspaces_user_change", operator.user.pk, username="NEW"
    )
    operator.post("workspaces_user_change", operator.user.pk, username="root")
    assert User.objects.filter(username="root", is_active=True, is_staff=True).exists()


def test_a_workspace_and_membership_made_in_the_admin_work(operator, owner):
    operator.post("workspaces_workspace_add", name="QA")
    made = Workspace.objects.get(name="QA")
    operator.post("workspaces_membership_add", user=owner.pk, workspace=made.pk, role="owner")
    assert ok(Api(owner, workspace=made).get("/me"))["role"] == "owner"

    membership = Membership.objects.get(workspace=made).pk
    refusal = "needs an owner"
    assert refusal in operator.post("workspaces_membership_change", membership, role="viewer")
    assert refusal in operator.post("workspaces_membership_delete", membership, post="yes")
    operator.post("workspaces_workspace_delete", made.pk, post="yes")
    assert not Group.objects.filter(name__startswith=made.pk).exists()


def test_lost_permissions_are_rebuilt(operator, api, workspace):
    Group.objects.all().delete()
    assert ok(api.get("/me"))["role"] is None
    operator.act("workspaces_workspace", "repair", workspace.pk)
    assert ok(api.get("/me"))["role"] == "member"


def test_editors_are_added_and_removed(operator, api, dataset, teammate, stranger):
    view, url = "datasets_datasetuserpermission", f"/datasets/{dataset.pk}"
    outsider = operator.post(f"{view}_add", content_object=dataset.pk, user=stranger.pk)
    assert "not in this workspace" in outsider
    operator.post(f"{view}_add", content_object=dataset.pk, user=teammate.pk)
    assert ok(api.get(url))["editors"] == ["teammate"]
    operator.post(f"{view}_delete", dataset.grants.get().pk, post="yes")
    assert ok(api.get(url))["editors"] == []


def test_a_renamed_and_transferred_dataset_is_found_by_its_new_name(
    operator, api, dataset, goldens, teammate
):
    form = {"holds-TOTAL_FORMS": 0, "holds-INITIAL_FORMS": 0, "alias": dataset.alias}
    operator.post("datasets_dataset_change", dataset.pk, name="Refunds", owner=teammate.pk, **form)
    [found] = ok(api.get("/datasets", search="refunds"))["results"]
    assert (found["owner"], found["total_cases"]) == ("teammate", 3)


@pytest.mark.django_db(transaction=True)
def test_trash_restore_recount_and_delete(operator, api, dataset, goldens):
    url = f"/datasets/{dataset.pk}"
    operator.act("datasets_dataset", "trash", dataset.pk)
    refused(api.get(url), 404)
    operator.act("datasets_dataset", "restore", dataset.pk)
    Dataset.objects.update(total_cases=99)
    assert "corrected: 1" in operator.act("datasets_dataset", "recount", dataset.pk)
    assert ok(api.get(url))["total_cases"] == 3
    operator.post("datasets_dataset_delete", dataset.pk, post="yes")
    assert (Dataset.objects.count(), Revision.objects.count()) == (0, 0)


def test_a_run_stops_the_operator_too(operator, api, owner, dataset, goldens):
    idle = DatasetFactory(owner=owner)
    Hold.objects.create(run_id="the-run", dataset=dataset, locks_goldens=True)
    both = ["datasets_dataset", "delete_selected", dataset.pk, idle.pk]
    assert "The run the-run" in operator.act(*both, post="yes")
    assert "The run the-run" in operator.act("goldens_golden", "delete", first(api, goldens)["id"])
    assert [found["total_cases"] for found in ok(api.get("/datasets"))["results"]] == [0, 3]


def test_editing_a_golden_adds_a_revision_by_the_operator(operator, api, goldens):
    key = first(api, goldens)["id"]
    content = json.dumps({"input": "환불은 언제?", "expected_output": "7일"})
    operator.post("goldens_golden_change", key, content=content, seen_revision=1, finalized="on")

    golden = first(api, goldens)
    assert (golden["revision"], golden["input"], golden["finalized"]) == (2, "환불은 언제?", True)
    assert (golden["comments"], golden["custom_columns"]) == (None, {})
    page = operator.get("goldens_golden_change", key).text
    assert all(text in page for text in ["환불 기간은?", "Revision 2", "<td>operator</td>"])


@pytest.mark.parametrize(
    ("content", "seen", "finalized", "cause"),
    [
        ({"input": "Typed"}, 0, False, "is stale"),
        ({"input": "Typed"}, 1, True, "Unfinalize it first"),
        ({"input": " ", "name": "Typed"}, 1, False, "input: "),
        (["Typed"], 1, False, "names and values"),
    ],
)
def test_a_refused_edit_keeps_what_was_typed(
    operator, api, goldens, content, seen, finalized, cause
):
    key = first(api, goldens)["id"]
    ok(api.patch(f"{goldens}/{key}", {"finalized": finalized}))
    form = {"content": json.dumps(content), "seen_revision": seen, "finalized": finalized}
    page = operator.post("goldens_golden_change", key, **form)
    assert cause in page
    assert "Typed" in page
    assert first(api, goldens)["revision"] == 1


def test_actions_on_all_goldens_keep_the_count_and_spare_the_finalized(
    operator, api, dataset, goldens
):
    kept, gone, _ = (golden["id"] for golden in ok(api.get(goldens))["results"])
    operator.act("goldens_golden", "finalize", kept)
    assert "changed: 2" in operator.act("goldens_golden", "delete", kept, select_across=1)
    assert ok(api.get(f"/datasets/{dataset.pk}"))["total_cases"] == 1
    assert operator.get("goldens_golden_changelist", deleted="yes").context["cl"].result_count == 2
    assert "Shipping?" in operator.get("goldens_golden_change", gone).text
    operator.act("goldens_golden", "restore", kept, gone)
    assert ok(api.get(f"/datasets/{dataset.pk}"))["total_cases"] == 2


@pytest.mark.parametrize("more", [0, 30])
def test_goldens_are_found_in_a_fixed_number_of_queries(
    operator, api, dataset, goldens, more, django_assert_num_queries, monkeypatch
):
    monkeypatch.setattr("goldens.admin.FEW_MATCHES", 10)
    if more:
        ok(api.post(goldens, [{"input": "More SHIPPING"}] * more), 201)
    with django_assert_num_queries(9):
        found = operator.get("goldens_golden_changelist", q="shipping", dataset=dataset.pk)
    assert found.context["cl"].result_count == 1 + more
    first = found.context["cl"].result_list[0]
    assert [*operator.get("goldens_golden_changelist", q=first.pk).context["cl"].queryset] == [
        first
    ]


def test_the_lists_headings_are_in_korean():
    with translation.override("ko"):
        headings = {
            str(label_for_field(name, model, listed)).upper()
            for model, listed in admin.site._registry.items()
            for name in listed.list_display
            if name != "__str__"
        }
    assert set(filter(str.isascii, headings)) <= {"ID", "URL", "USER"}  # the last is guardian's
