"""Accounts that a club makes, and how far its organisers' power over them goes. The people are made up."""

import re
from datetime import timedelta
from io import BytesIO
from zipfile import ZipFile

import pytest
from django.contrib.auth.models import Group, Permission, User
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db.models import F
from django.test import Client
from openpyxl import load_workbook

from games.accounts.tokens import create_token
from games.activity.models import Action
from games.clubs.models import ClubAccount, Membership
from games.common import limits
from tests.support.api import Api
from tests.support.clubs import found, swapping

CLUB = "clubs/visby/"
ACCOUNTS = f"{CLUB}accounts/"
ASA, BO = {"name": "Åsa Öberg", "reference": "0042"}, {"name": "Bo Ek", "reference": "0107"}
PASSWORD = "a pig bites back"


@pytest.fixture
def teacher(ada, settings):
    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
    found(ada)
    ada.user.user_permissions.add(Permission.objects.get(codename="make_accounts"))
    return ada


@pytest.fixture
def slips(teacher):
    return teacher.create(ACCOUNTS, {"people": [ASA, BO]})["results"]


def use(link, **more):
    """The browser that is logged in by it, or None if the link does not work."""
    browser = Client()
    if form := browser.get(link).get("Location"):
        browser.post(form, {"new_password1": PASSWORD, "new_password2": PASSWORD, **more})
    return browser if "_auth_user_id" in browser.session else None


def as_student(slip):
    api = Api()
    api.user = User.objects.get(username=slip["username"])
    api.client = Client(headers={"Authorization": f"Token {create_token(api.user)[1]}"})
    return api


def reset(slip):
    return f"{CLUB}members/{slip['username']}/reset-link/"


def age(days):
    ClubAccount.objects.update(link_made_at=F("link_made_at") - timedelta(days))


def waiting(teacher):
    return {slip.username: slip.link for slip in teacher.browser().get("/clubs/visby/slips/").context["slips"]}


def logged():
    return str(list(Action.objects.unscoped().values()))


def test_a_slip_sets_a_password_once_even_on_a_private_site(slips, anybody, settings):
    settings.KILLE_PRIVATE = True
    asa = slips[0]
    assert [each["name"] for each in slips] == ["Åsa Öberg", "Bo Ek"]
    assert re.fullmatch("[a-z]+[0-9]{3}", asa["username"])
    assert use(asa["link"].replace(asa["link"].split("/")[-2], slips[1]["link"].split("/")[-2])) is None
    assert "Visby made this account" in Client().get(asa["link"], follow=True).text

    assert "Visby made this account" in use(asa["link"]).get("/account/").text
    assert anybody.post("auth/login/", {"username": asa["username"], "password": PASSWORD})["token"]
    assert use(asa["link"]) is None


def test_staff_say_who_may_make_accounts(ada, staff, settings):
    settings.KILLE_CONTACT = "it@example.org"
    found(ada)
    assert "Ask it@example.org" in ada.error("POST", ACCOUNTS, {"people": [ASA]}, expect=403)["detail"]
    assert "Ask it@example.org" in ada.browser().get("/clubs/visby/members/").text
    for action, status in (("allow_accounts", 201), ("forbid_accounts", 403)):
        staff.browser().post("/admin/games/space/", {"action": action, "_selected_action": ada.user.space.pk})
        ada.post(ACCOUNTS, {"people": [ASA]}, expect=status)


def test_a_list_can_be_sent_again_in_any_form(teacher, slips, bo):
    use(slips[0]["link"])
    bo.post(f"{CLUB}join/", {"invite": teacher.get(CLUB)["invite"]})
    teacher.patch(f"{CLUB}members/bo/", {"full_name": "Cia Al"})
    # A spreadsheet has dropped the zeros.
    again = teacher.send("POST", ACCOUNTS, "Öberg, Åsa;42\nBO EK;107\nCia Al;9".encode(), "text/csv")
    assert (again.status_code, again["Cache-Control"]) == (200, "no-store")
    assert [(each["username"], each["reference"], each["link"]) for each in again.json()["results"]] == [
        (slips[0]["username"], "0042", None),
        (slips[1]["username"], "0107", slips[1]["link"]),
        ("bo", "9", None),
    ]

    namesake = {"people": [BO, {**BO, "reference": "0108"}]}
    assert [each["new"] for each in teacher.post(ACCOUNTS, namesake, dry_run=True)["results"]] == [False, True]
    assert Membership.objects.count() == 4
    assert "Another member is called Bo Ek" in teacher.create(ACCOUNTS, namesake)["warnings"][0]
    assert "give each a student number" in teacher.error("POST", ACCOUNTS, {"people": [{"name": "Bo Ek"}]})["detail"]


def test_a_mistake_makes_nothing_and_names_its_row(teacher, slips, monkeypatch):
    before = User.objects.count()
    listed = f"name,reference\nCia,1\n,2\nDag,1\nEva,0042\nFia,\nFia,\n{'G' * 201},3\nH\x07,4"
    errors = teacher.post(ACCOUNTS, listed.encode(), content_type="text/csv", expect=400)["errors"]
    assert [each["line"] for each in errors] == [3, 4, 5, 6, 7, 8, 9]
    assert teacher.error("POST", ACCOUNTS, {"people": [BO, BO]})["attr"] == "people.1.reference"
    monkeypatch.setattr(limits, "MEMBERS_A_CLUB", 4)
    full = teacher.error("POST", ACCOUNTS, {"people": [{"name": "Cia"}, {"name": "Dag"}]}, expect=409)
    assert (full["code"], User.objects.count()) == ("club_full", before)


def test_the_order_of_joining_is_not_that_of_the_list(teacher):
    made = teacher.create(ACCOUNTS, {"people": [{"name": f"Student {each}"} for each in range(15)]})["results"]
    listed, joined = ([each["username"] for each in rows] for rows in (made, teacher.all(f"{CLUB}members/")[1:]))
    assert joined != listed
    assert sorted(joined) == sorted(listed)


def test_the_page_shows_the_list_first_and_its_slips_can_be_fetched_again(teacher):
    browser, file = teacher.browser(), SimpleUploadedFile("a.csv", 'Namn;Nr\n"=Åsa ""Å"", <b>";0042'.encode("cp1252"))
    checked = browser.post("/clubs/visby/accounts/", {"file": file}).context["checked"]
    assert not ClubAccount.objects.exists()
    page = browser.post("/clubs/visby/accounts/", {"text": checked, "confirm": "yes"}, follow=True)
    ((username, link),) = waiting(teacher).items()
    assert link in page.text
    assert "<b>" not in page.text
    assert "no-store" in page["Cache-Control"]

    row = load_workbook(BytesIO(browser.get("/clubs/visby/slips/?format=xlsx").content)).active[2][:4]
    assert [(cell.value, cell.data_type) for cell in row] == [
        (x, "s") for x in ('=Åsa "Å", <b>', "0042", username, link)
    ]
    assert "\"'=Åsa" in browser.get("/clubs/visby/slips/?format=csv").text
    assert "Line 2: the row has no name" in browser.post("/clubs/visby/accounts/", {"text": "Bo,71\n,72"}).text


def test_a_first_link_lasts_two_weeks_and_a_later_one_three_days(teacher, slips):
    use(slips[0]["link"])
    teacher.post(reset(slips[0]))
    age(2)
    assert len(waiting(teacher)) == 2
    age(11)
    assert list(waiting(teacher)) == [slips[1]["username"]]
    age(1)
    assert waiting(teacher) == {}
    teacher.browser().post("/clubs/visby/slips/")
    assert list(waiting(teacher)) == [slips[1]["username"]]
    age(14)
    assert use(teacher.post(ACCOUNTS, {"people": [BO]})["results"][0]["link"])


def test_a_new_link_shuts_out_whoever_had_the_account(teacher, slips):
    browser, student = use(slips[0]["link"]), as_student(slips[0])
    User.objects.filter(pk=student.user.pk).update(email="finder@example.org")
    lost, link = (teacher.post(reset(slips[0]))["link"] for _ in range(2))
    assert use(lost) is None
    student.get("me/")

    assert use(link, keep_tokens="on")
    student.get("me/", expect=401)
    assert browser.get("/account/").status_code == 302
    assert User.objects.get(pk=student.user.pk).email == ""
    assert "reset_link" in logged()
    assert link.split("/")[-2] not in logged() + str(list(ClubAccount.objects.values()))


def test_no_link_opens_more_than_a_plain_member_of_this_club(teacher, bo):
    def users(student):
        return User.objects.filter(pk=student.user.pk)

    def come_back(student):
        student.delete(f"{CLUB}members/{student.user.username}/")
        student.post(f"{CLUB}join/", {"invite": teacher.get(CLUB)["invite"]})

    changes = [
        lambda student: users(student).update(is_staff=True),
        lambda student: users(student).update(is_superuser=True),
        lambda student: users(student).update(is_active=False),
        lambda student: student.user.groups.add(Group.objects.create(name="Teachers")),
        lambda student: student.user.user_permissions.set(teacher.user.user_permissions.all()),
        lambda student: teacher.patch(f"{CLUB}members/{student.user.username}/", {"role": "organiser"}),
        lambda student: found(student, name="Own"),
        lambda student: found(bo, student, name="Other"),
        come_back,
    ]
    made = teacher.create(ACCOUNTS, {"people": [{"name": f"Student {each}"} for each in range(len(changes))]})
    for change, slip in zip(changes, made["results"], strict=True):
        change(as_student(slip))
        teacher.post(reset(slip), expect=403)
        assert use(slip["link"]) is None
    assert waiting(teacher) == {}

    before = User.objects.count()
    teacher.delete(f"{CLUB}?delete_accounts=true")
    assert User.objects.count() == before


def test_real_names_are_for_organisers_and_their_owner(teacher, slips):
    student, other = as_student(slips[0]), f"{CLUB}members/{slips[1]['username']}/"
    assert [each["full_name"] for each in student.all(f"{CLUB}members/") if "full_name" in each] == ["Åsa Öberg"]
    assert teacher.error("PATCH", other, {"reference": "0042"}, expect=409)["code"] == "reference_taken"
    teacher.browser().post(f"/{other}", {"role": "member", "full_name": "Bo  Eek", "reference": "7"})
    assert [teacher.get(other)[name] for name in ("full_name", "reference", "made_by_club")] == ["Bo Eek", "7", True]
    assert not re.search("Öberg|Bo E", logged())

    own, clubs = (
        ZipFile(BytesIO(api.send("GET", path).getvalue())).read(name).decode()
        for api, path, name in ((student, "me/export/", "account.json"), (teacher, f"{CLUB}export/", "club.json"))
    )
    assert (re.findall("Öberg|Eek", own), sorted(re.findall("Öberg|Eek", clubs))) == (["Öberg"], ["Eek", "Öberg"])


def test_a_removal_can_be_undone_until_the_account_goes(teacher, slips):
    def remove(slip):
        teacher.delete(f"{CLUB}members/{slip['username']}/")
        return f"activity/{teacher.all('activity/', club='visby')[0]['id']}/undo/"

    undo = remove(slips[0])
    assert use(slips[0]["link"]) is None
    teacher.post(undo)
    assert use(teacher.post(reset(slips[0]))["link"])

    undo = remove(slips[1])
    teacher.create(ACCOUNTS, {"people": [BO]})
    assert "student number already" in teacher.error("POST", undo, expect=409)["detail"]
    assert "Bo Ek" in logged()
    as_student(slips[1]).delete(f"me/?confirm={slips[1]['username']}")
    assert "Bo Ek" not in logged()


@pytest.mark.parametrize(("ticked", "left"), [({}, 4), ({"delete_accounts": "on"}, 2)])
def test_closing_deletes_the_accounts_only_if_asked(teacher, slips, bo, ticked, left):
    bo.post(f"{CLUB}join/", {"invite": teacher.get(CLUB)["invite"]})
    as_student(slips[0]).create("players/", {"name": "Bot", **swapping(3)})
    assert "2 accounts" in teacher.error("DELETE", CLUB, expect=409, delete_accounts=True)["detail"]
    assert "Also delete the 2 accounts" in teacher.browser().get(f"/{CLUB}close/").text

    teacher.browser().post(f"/{CLUB}close/", {"confirm": "visby", **ticked})
    teacher.get(CLUB, expect=404)
    assert User.objects.filter(is_active=True).count() == left
    assert use(slips[1]["link"]) is None
