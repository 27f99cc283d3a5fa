"""Secrets stay out of the text, and what only mentions them stays in."""

import json
from email.message import EmailMessage

import openpyxl
import pytest

from desktop_search.extraction.reading import read
from tests.extraction.builders import zip_of

WORD = "zanzibarquux"
LINE = f"{WORD}A1".ljust(64, "b")
PROSE = "We moved the server on Tuesday, and the old one can be sold once Ana has wiped it.\n"
CODES = "".join(f"{WORD[:5]}-{n}c3d4\n" for n in range(8))
AWS = f"AKIAQ3EGA7XK2M4PLN6R,{LINE[:40]}"


def key(label, body=LINE):
    return f"-----BEGIN {label}-----\n{body}\n-----END {label}-----\n"


SECRETS = {
    "chrome.csv": f"name,url,username,password,note\nbank,https://b.example,kim,{WORD},\n",
    "firefox.txt": f'"url","username","password","httpRealm"\r\n"b.example","kim","{WORD}",\r\n',
    "safari.csv": f"\ufeffTitle,URL,Username,Password,Notes,OTPAuth\nb,b.example,kim,{WORD},,\n",
    "vault.csv": f"folder,type,name,login_uri,login_username,login_password\n,,b,,kim,{WORD}\n",
    "keepass.csv": f'"Account";"Login Name";"Password"\n"b";"kim";"{WORD}"\n',
    "keeper-export-1.csv": f",Bank,kim,{WORD},b.example\n",
    "b.json": json.dumps({"encrypted": False, "items": [{"login": {"password": WORD}}]}),
    "list.json": json.dumps([{"url": "b.example", "username": "kim", "password": WORD}]),
    "db.xml": "<?xml version='1.0'?><KeePassFile><Meta><Generator>KeePass</Generator></Meta>"
    f"<Key>UserName</Key><Value>kim</Value><Key>Password</Key><Value>{WORD}</Value></KeePassFile>",
    "site-recovery-codes.txt": f"{WORD}\n",
    "codes.txt": f"Keep these backup codes somewhere safe.\n\n{CODES}",
    "mail codes.txt": "SAVE YOUR BACKUP CODES\n"
    + "".join(f"{n}. 123{n} 5678\t\t{n + 5}. 987{n} 5432\n" for n in range(1, 6)),
    "bare.txt": "a1b2c-3d4e5\n" * 16,
    "disk.txt": "Recovery Key:\n\n\t" + "-".join(["123456"] * 8),
    "kim.csv": f"Access key ID,Secret access key\n{AWS}\n",
    "credentials": f"[default]\naws_access_key_id = A\naws_secret_access_key = {WORD}\n",
    "project-1.json": json.dumps({"type": "service_account", "private_key": key("PRIVATE KEY")}),
    "made.json": json.dumps({"AccessKey": {"SecretAccessKey": WORD}}),
    "prod.env": f"HOST={WORD}\n",
    "settings.txt": f"# live\nexport HOST=db\nexport DB_PASSWORD='{WORD}'\n",
    "deploy": key("OPENSSH PRIVATE KEY", WORD),
    "private.asc": key("PGP PRIVATE KEY BLOCK", f"Version: 2\n\n{LINE}\n=ab12"),
    "both.crt": key("CERTIFICATE", "\n".join([LINE] * 30)) + key("RSA PRIVATE KEY"),
    "cut.txt": f"-----BEGIN EC PRIVATE KEY-----\n{LINE}\n",
    "putty.txt": f"PuTTY-User-Key-File-3: ssh-rsa\nPrivate-Lines: 1\n{LINE}\n",
    "kluis.csv": f"Naam,Gebruikersnaam,Wachtwoord\nb,kim,{WORD}\n",
    "titled.csv": f"My logins,,\n,,\npassword,url,username\n{WORD},b.example,kim\n",
    "sites.csv": f"Site,User ID,Password\nb.example,kim,{WORD}\n",
    "03-05-2024.txt": f"Websites\n\nWebsite URL: b.example\nLogin: kim\nPassword: {WORD}\n",
    "config.json": json.dumps({"auths": {"b.example": {"auth": WORD}}}),
    "env.production": f"HOST=db\nPASSWORD={WORD}\n",
    "one line.txt": f"Your recovery codes: {', '.join(CODES.split())}\n",
    "mail.txt": f"Two-factor codes for kim\n{CODES}",
    "otp.txt": "otpauth://totp/kim?secret=ZANZIBARQUUX234567&issuer=b\n",
    "git-credentials": f"https://kim:{WORD}7@b.example\n",
    **{
        f"{start}.txt": f"{start}{LINE}\n"
        for start in ("ghp_", "github_pat_", "glpat-", "xoxb-1", "sk-proj-", "sk_live_")
    },
    "maps.txt": f"AIza{LINE[:35]}\n",
}
HARMLESS = {
    "emergency kit.txt": "For the car\nscrewdriver\nflashlights\nthermometer\npainkillers\n",
    "away.txt": "Ana has the backup key.\n" + "".join(f"0770090012{n}\n" for n in range(4)),
    "urls.md": "Try postgres://user:password@localhost or https://b.example:8080/kim2024@home\n",
    "wifi.txt": "The wifi password is hunter2. Username, password\nand so on, as before.\n",
    "passwords.md": "# Passwords\n\nThe recovery codes are in the safe.\n\n- Garden\n- Garage\n",
    "backup codes.md": "# Overview\n\nPrint your backup codes.\nKeep them away from the phone.\n",
    "pem.py": 'BEGIN = "-----BEGIN PRIVATE KEY-----"\nEND = "-----END PRIVATE KEY-----"\n',
    "howto.txt": key("RSA PRIVATE KEY", "..."),
    "public.asc": key("PGP PUBLIC KEY BLOCK"),
    "settings.py": 'DEBUG = True\nSECRET_KEY = "change-me-please"\n',
    "run.sh": "export API_KEY=$1\nexport DB_PASSWORD=<yours>\n",
    "vite.env.ts": "export const mode = 1\n",
    "en.json": json.dumps({"items": "Items", "login": {"password": "Password"}}),
    "audit.csv": "user,password changed\nkim,2024\n",
    "aws.md": "Set aws_secret_access_key = wJalrXUtnFEMI/K7MDENG/bPxRfiCYEXAMPLEKEY there.\n",
    "in.mbox": "From a Mon Jan  1 10:00:00 2024\nSubject: Where is prod.env\n\nAsk Ana.\n",
    "orders.txt": "123456\n234567\n345678\n456789\n567890\n",
}


def documents(tmp_path, name, content):
    (path := tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return list(read(path))


@pytest.mark.parametrize("name", SECRETS)
def test_a_secret_is_found_by_its_name_only_wherever_it_is(tmp_path, name):
    message = EmailMessage()
    message["From"], message["Subject"] = "kim@example.org", "As promised"
    message.add_attachment(SECRETS[name].encode(), "application", "octet-stream", filename=name)
    holders = {name: SECRETS[name], "a.zip": zip_of({name: SECRETS[name]}), "a.eml": bytes(message)}
    for holder, content in holders.items():
        last = documents(tmp_path, holder, content)[-1]
        assert (last.name or holder, last.reason, last.text) == (name, "secret", "")


def test_a_workbook_of_passwords(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Website", "Username", "Password"])
    book.active.append(["b.example", "kim", WORD])
    book.save(tmp_path / "a.xlsx")
    assert [(each.reason, each.text) for each in read(tmp_path / "a.xlsx")] == [("secret", "")]


@pytest.mark.parametrize("name", HARMLESS)
def test_a_mention_is_no_secret(tmp_path, name):
    document = documents(tmp_path, name, HARMLESS[name])[-1]
    assert (document.reason, bool(document.text)) == (None, True)


@pytest.mark.parametrize(
    "secret",
    [key("PRIVATE KEY"), key("PRIVATE KEY").replace("\n", "\\n"), AWS, f"Recovery codes:\n{CODES}"],
)
def test_a_note_loses_only_the_secret_that_was_pasted_into_it(tmp_path, secret):
    text = f"{PROSE * 4}{secret}\n{PROSE * 4}"
    [document] = documents(tmp_path, "note.txt", text)
    assert WORD[:5] not in document.text and "left out" in document.message
    assert (document.text.count(PROSE), document.text.rfind(PROSE)) == (8, text.rfind(PROSE))


def test_a_workbook_loses_only_its_sheet_of_passwords(tmp_path):
    book = openpyxl.Workbook()
    book.active.append([PROSE])
    logins = book.create_sheet("Logins")
    for row in ["Mine"], ["Site", "User", "Password"], ["Banks", 1], ["Shops"], ["b", "kim", WORD]:
        logins.append(row)
    book.create_sheet("Bills").append(["Water", 40])
    book.save(tmp_path / "a.xlsx")
    [document] = read(tmp_path / "a.xlsx")
    assert WORD not in document.text and PROSE in document.text and "Water" in document.text


def test_a_subject_announces_codes_and_a_title_holds_no_key(tmp_path):
    [message] = documents(tmp_path, "a.eml", f"Subject: Your backup codes\n\n{CODES}")
    assert (message.title, message.text) == ("Your backup codes", "")
    [note] = documents(tmp_path, "a.md", f"# ghp_{LINE}\n{PROSE}")
    assert (note.title, PROSE in note.text) == (None, True)
