"""What the headings of a class list mean, in the words that gradebooks and registries use."""

from __future__ import annotations

import re
import unicodedata


def letters(text: str) -> str:
    """Capitals, accents, spaces and punctuation make no difference to a heading."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKD", text.casefold()))


def _words(listed: str) -> tuple[str, ...]:
    return tuple(map(letters, listed.split(",")))


# These decide a student's variant wherever they occur, best first. Printed sheets rest on
# that, so a new heading goes in the lists below them.
VARIANTS = _words("variant, variant id")
PLAIN_IDS = _words("id, student id, id number, student number")
PLAIN_NAMES = _words("name, names, full name, student name, student, students")
PLAIN_FIRST_NAMES = _words("first name, given name, forename, first")
PLAIN_LAST_NAMES = _words("last name, surname, family name, last")
PLAIN = {*VARIANTS, *PLAIN_IDS, *PLAIN_NAMES, *PLAIN_FIRST_NAMES, *PLAIN_LAST_NAMES}

NAMES = PLAIN_NAMES + _words(
    "vollständiger name, nom complet, nom, nombre completo, nombre, nome completo, nome, "
    "volledige naam, naam, namn, navn, фио, 氏名, 姓名"
)
FIRST_NAMES = PLAIN_FIRST_NAMES + _words(
    "vorname, prénom, nombre, nome, voornaam, förnamn, fornavn, imię, имя, 名"
)
LAST_NAMES = PLAIN_LAST_NAMES + _words(
    "nachname, familienname, nom de famille, apellido, apellidos, cognome, sobrenome, apelido, "
    "achternaam, efternamn, efternavn, etternavn, nazwisko, фамилия, 姓"
)
IDS = PLAIN_IDS + _words(
    "matrikelnummer, id-nummer, numéro d'identification, numéro étudiant, número de id, "
    "número de identificação, matricola, codice identificativo, studentnummer, numer id, 学号"
)
USERNAMES = _words(
    "username, user id, login, benutzername, anmeldename, nom d'utilisateur, nombre de usuario, "
    "nome utente, nome de usuário, nome do usuário, gebruikersnaam, användarnamn, логин"
)
EMAILS = _words("email, email address, e-mail-adresse, adresse de courriel, dirección de correo")
CANVAS = _words(
    "student, last name, first name, id, sis user id, sis login id, integration id, "
    "root account, section"
)
PERSONAL = (*IDS, *USERNAMES, *EMAILS, *_words("sis user id, sis login id"))  # nobody shares one
IDENTIFYING = {*PLAIN, *NAMES, *FIRST_NAMES, *LAST_NAMES, *PERSONAL, *CANVAS}

TOTALS = _words(
    "total, totals, grand total, sum, average, class average, overall average, mean, median, "
    "points possible, summe, gesamt, mittelwert, durchschnitt, moyenne, promedio, totale, totaal"
)
