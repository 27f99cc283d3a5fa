"""The words of cues, in English, Dutch, French, German, Italian, Portuguese and Spanish.

A comma separates entries. Write them in small letters and without accents. An ending in brackets
is optional, and a slash separates several: "vorig(e/en)" is vorig, vorige and vorigen. An entry of
several words is also found closed or hyphenated, and any entry after an elided word such as d'.
"""

LATEST = """latest, newest, most recent, recent(s/e/es/i), current, last, up to date, most current,
    nieuwste, laatste, meest recente, huidig(e), actuele,
    dernier(s/e/es), plus recent(s/e/es), actuel(s/le/les),
    neueste(r/s/n/m), neuste(r/s/n), aktuell(e/er/es/en/ste/ster/stes/sten), letzte(r/s/n),
    jungste(r/s/n), ultim(o/a/i/e/os/as), piu recent(e/i), attual(e/i), mais recente(s), atual,
    mas reciente(s), reciente(s)"""

TYPES = {
    ("PDFs", "type:pdf"): """pdf(s), pdf file(s), pdf document(s), pdf datei, pdf dokument,
        pdf bestand, fichier pdf""",
    ("Spreadsheets", "type:spreadsheet"): """spread sheet(s), sheet, excel, xlsx, xls,
        ods, workbook, excel file(s), excel sheet(s), excel spreadsheet, google sheet(s), rekenblad,
        werkblad, tableur, tableau excel, classeur, feuille de calcul, tabelle(n), excel bestand,
        excel tabelle, excel datei, foglio di calcolo, foglio excel, planilha(s), folha de calculo,
        hoja de calculo, planilla""",
    ("CSV files", "ext:csv,tsv"): "csv(s), csv file(s)",
    ("Word documents", "type:document"): """word doc(s/ument/uments), word file(s), ms word, docx,
        doc, odt, google doc, word dokument, word datei, word bestand,
        document word, fichier word, documento word, documento de word, documento do word""",
    ("Presentations", "type:presentation"): """presentation(s), slides, slide deck, slideshow, deck,
        power point(s), ppt(x), odp, presentatie(s), diaporama, diapositive(s),
        prasentation(en), folien, presentazion(e/i), apresentacao, presentacion(es),
        diapositivas""",
    ("Mail", "type:mail"): """email(s/ed), e mail(s), mail(s), message(s), eml, mailtje(s),
        courriel(s), nachricht(en), messaggi(o), mensagem, mensagens, correo(s), mensaje(s),
        correo electronico""",
    ("Web pages", "type:web"): """web page(s), saved page(s), html, html file, webpagina, page web,
        webseite(n), internetseite, pagina web""",
    ("Pictures", "type:image"): """photo(s), photograph(s), picture(s), pic(s), image(s), jpg(s),
        jpeg(s), png(s), screen shot(s), foto(s), afbeelding(en), capture d'ecran,
        bild(er), bildschirmfoto, immagin(e/i), fotografia(s), imagem, imagens, imagen(es),
        captura de pantalla, captura de tela""",
    ("Audio", "type:audio"): """audio, mp3(s), song(s), recording(s), voice memo(s), opname,
        enregistrement(s), chanson(s), aufnahme(n), registrazione, canzon(e/i), gravacao, grabacion,
        cancion(es)""",
    ("Videos", "type:video"): "video(s), mp4(s), movie(s), filmpje(s), filmato",
    ("Archives", "type:archive"): "zip file(s), zipped, zip archive, zip datei, fichier zip",
    ("Text files", "type:text"): "text file(s), txt, txt file(s), textdatei, fichier texte",
}
"""By label and filter."""

FROM = """from, sent by, written by, by, van, de, de la part de, envoye par, par, von, vom, da,
    inviat(a/o) da, di, do, enviad(o/a) por, por"""
BEFORE_A_NAME = """the, my, our, mr(s), ms, miss, dr, meneer, mevrouw, m, mme, monsieur, madame,
    herr(n), frau, der, dem, het, la, le, el, signor(a), sr(a), senor(a), senhor(a)"""
WROTE = (
    "wrote, sent, said, emailed, schreef, stuurde, a ecrit, schrieb, ha scritto, escreveu, escribio"
)

DAYS_AGO = {
    0: "today, this morning, tonight, vandaag, aujourd'hui, heute, oggi, hoje, hoy",
    1: "yesterday, last night, gisteren, hier soir, d'hier, gestern, ieri, ontem, ayer",
    2: "day before yesterday, eergisteren, avant hier, vorgestern, anteontem, anteayer",
}
UNITS = {
    "day": "day(s), dag(en), jour(s), tag(e/en), giorn(o/i), dia(s)",
    "week": "week(s), weken, semaine(s), woche(n), settiman(a/e), semana(s)",
    "month": "month(s), maand(en), mois, monat(e/en/s), mes(e/i/es)",
    "year": "year(s), jaar, jaren, annee(s), an(s), jahr(e/en/es), ann(o/i), ano(s)",
}
THIS = """this, current, deze, dit, ce(t/tte), diese(r/s/n/m), quest(o/a), est(e/a), nest(e/a),
    dest(e/a)"""
LAST = """last, previous, past, vorig(e/er/es/en/em), afgelopen, dernier(s/e/es), passe(e),
    letzte(r/s/n/m), vergangene(r/s/n/m), scors(o/a), ultim(o/a/i/e/os/as), passad(o/a),
    pasad(o/a), anterior"""
AGO = "ago, back, geleden, il y a, vor, fa, ha, atras, hace"
COUNTS = {
    1: "a, one, een, un(e/a/o), eine(m/r), um(a)",
    2: "two, a couple of, couple of, twee, deux, zwei, due, dois, duas, dos",
    3: "three, a few, few, drie, trois, drei, tre(s)",
    4: "four, vier, quatre, quattro, quatro, cuatro",
    5: "five, vijf, cinq, funf, cinque, cinco",
    6: "six, zes, sechs, sei(s)",
    7: "seven, zeven, sept, sieben, sette, sete, siete",
    8: "eight, acht, huit, otto, oito, ocho",
    9: "nine, negen, neuf, neun, nove, nueve",
    10: "ten, tien, dix, zehn, dieci, dez, diez",
}
PARTS_OF_A_YEAR = {
    ("Spring", 3, 3): "spring, lente, voorjaar, printemps, fruhling, fruhjahr, primavera",
    ("Summer", 6, 3): "summer, zomer, ete, sommer, estate, verao, verano",
    ("Autumn", 9, 3): "autumn, fall, herfst, najaar, automne, herbst, autunno, outono, otono",
    ("Winter", 12, 3): "winter, hiver, inverno, invierno",
    ("Early", 1, 4): "early, start of, beginning of, begin, debut, anfang, inizio, principios",
    ("Mid", 5, 4): "mid, middle of, midden, mitte, meados, mediados",
    ("Late", 9, 4): "late, end of, eind, fin, ende, finales",
    ("Q1", 1, 3): "q1, first quarter, 1st quarter",
    ("Q2", 4, 3): "q2, second quarter, 2nd quarter",
    ("Q3", 7, 3): "q3, third quarter, 3rd quarter",
    ("Q4", 10, 3): "q4, fourth quarter, 4th quarter",
}
"""By label, first month and number of months. The seasons are those of the north."""
OF = "of, de, del, di, van"
IN = "in, from, during, im, en, em, de, di, van"
"""After one of these, a season or a word such as "may" is a time without a year."""
OPEN_ENDED = {
    ("Since", "after:"): "since, sinds, vanaf, depuis, seit, dal, desde",
    ("After", "date:>"): "after, apres, nach, dopo, dopo il, depois de, despues de",
    ("Before", "before:"): "before, avant, vor, prima di, prima del, antes de",
}
"""By label, and the filter that the time follows."""
NO_CUES = """last will, last name, current account, real estate, balance sheet, fact sheet,
    cheat sheet, data sheet, sheet music, mail order"""
