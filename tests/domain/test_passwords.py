import pytest
from hypothesis import given
from hypothesis import strategies as st

from unicos_assistant.domain.passwords import without_passwords

SPELLINGS = """Reset the HMI, password={}
password = {} and it works again
Password: {}
PASSWORD:{}
pwd={}
pw: {}
passwd {}
pasword is {}
DB_PASSWORD={}
adminPassword={}
"password": "{}"
password='{}'
--password {}
the password is {}.
the new password is now {}, tell the day shift
the password for the HMI is {}
password of the engineering station: {}
password (admin): {}
changed the password to {}
I reset the HMI password to {}
password changed to {}
password has been reset to {}
logged in with password {}
user admin pass {}
login admin/{}
password - {}
password -> {}
{} is the new password
token={}
api key: {}
Authorization: Bearer {}
https://op:{}@logbook/Olog
mot de passe : {}
mot de passe\xa0: {}
mdp={}
mdp {}
le mdp c'est {}
le mot de passe est {}
le nouveau mot de passe du pupitre est {}
mot de passe de l'IHM : {}
mot de passe changé en {}
j'ai changé le mot de passe en {}
mot de passe « {} »
code d'accès: {}
connecté avec le mot de passe {}""".splitlines()


@pytest.mark.parametrize("secret", ["hunter2", "P@ss/w0rd!", "Tr0ub4dor&3", "été2026", "739104"])
def test_a_secret_is_removed_however_it_is_introduced(secret):
    for spelling in SPELLINGS:
        if not ("/" in secret and "://" in spelling):
            cleaned = without_passwords(spelling.format(secret))
            assert (secret[-5:] in cleaned, "[secret]" in cleaned) == (False, True), spelling
            assert without_passwords(cleaned) == cleaned


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        (
            "Reset the HMI, password=hunter2, all fine.",
            "Reset the HMI, password=[secret], all fine.",
        ),
        ("the password is sunshine", "the password is [secret]"),
        ("HMI reset, password sunshine", "HMI reset, password [secret]"),
        ("mot de passe soleil, merci", "mot de passe [secret], merci"),
        ('password: "two words" works', "password: [secret] works"),
        ("passphrase: correct horse battery. Done", "passphrase: [secret]. Done"),
        ("password changed from old1 to new22", "password changed from [secret] to [secret]"),
        ("the door PIN is 4711", "the door PIN is [secret]"),
        ("password:\nhunter2\nP_101 is fine", "password:\n[secret]\nP_101 is fine"),
    ],
)
def test_only_the_secret_goes(typed, shown):
    assert without_passwords(typed) == shown


@pytest.mark.parametrize(
    "text",
    [
        "the password has expired",
        "the password is wrong, so I called IT",
        "how do I reset the password of the HMI?",
        "what is the password policy",
        "I forgot my password",
        "password reset at 03:12",
        "password expired, called IT",
        "I need the password to open the panel",
        "le mot de passe est expiré",
        "j'ai oublié le mot de passe du pupitre",
        "mot de passe oublié",
        "first pass: no leak found",
        "bypass=open",
        "pin 3 of the connector is bent",
        "the token is invalid",
        "PWM_101 = 40",
        "see https://logbook:8181/Olog",
    ],
)
def test_ordinary_words_stay(text):
    assert without_passwords(text) == text


@given(st.from_regex(r"[!#-&(-+/-_a-~]{6,20}", fullmatch=True), st.sampled_from(["=", ": ", " = "]))
def test_any_word_after_a_sign_is_removed(secret, sign):
    assert secret not in without_passwords(f"Done. mot de passe{sign}{secret} merci")
