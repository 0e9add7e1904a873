### Model-translated from English.

action-shell = Befehl ausführen
action-read = Datei lesen
action-list = Dateien auflisten
action-search = Dateien durchsuchen
action-write = Datei schreiben
action-edit = Datei bearbeiten
action-fetch = Adresse abrufen
action-web-search = Im Web suchen
action-mcp = MCP-Tool aufrufen
action-bookkeeping = Tool verwenden
action-question = Dich etwas fragen
action-other = Tool verwenden

## The call

card-why = Warum angehalten wurde
card-rule = Regel: { $name }
card-time-left = Verbleibende Zeit
card-folder = Ordner
card-pattern = Muster
card-glob = Dateien
card-shows = Zeigt
card-matching-lines = Passende Zeilen
card-names-only = Dateinamen oder Anzahl
card-server = Server
card-tool = Tool
card-sandbox = Sandbox
card-unsandboxed = Will außerhalb davon laufen
card-argument = Argument: { $name }
card-content = Inhalt
card-old = Ersetzt
card-new = Durch
card-nothing = (leer)
card-lines =
    { $count ->
        [one] { $count } Zeile
       *[other] { $count } Zeilen
    }
card-expand = Ganz aufklappen
card-collapse = Zuklappen
card-folded =
    { $count ->
        [one] { $count } weiteres Zeichen anzeigen
       *[other] { $count } weitere Zeichen anzeigen
    }
card-holds-unseen = Der zugeklappte Teil enthält unsichtbare Zeichen.
card-as-sent = Aufruf im Original anzeigen
card-hide-as-sent = Original ausblenden
diff-changes = Änderungen
diff-new-file = Neue Datei
diff-unended = Kein Zeilenumbruch am Dateiende
diff-hunk = Zeile { $line }

## What it will do

preview-heading = Was passieren wird
preview-awaited = Die Folgen werden ermittelt…
preview-partial = Sayso konnte nicht alles ermitteln. Es kann mehr passieren als gezeigt.
preview-unknown = Sayso konnte das nicht ermitteln.
preview-deletes =
    { $count ->
        [0] Findet keine Datei zum Löschen
        [one] Löscht { $count } Datei
       *[other] Löscht { $count } Dateien
    }
preview-unrestorable =
    { $count ->
        [one] Git kann { $count } Datei nicht wiederherstellen
       *[other] Git kann { $count } Dateien nicht wiederherstellen
    }
preview-restorable = Git kann das Aufgeführte wiederherstellen
preview-discards =
    { $count ->
        [one] Verwirft nicht committete Arbeit in { $count } Datei
       *[other] Verwirft nicht committete Arbeit in { $count } Dateien
    }
preview-drops =
    { $count ->
        [one] Verwirft { $count } Commit
       *[other] Verwirft { $count } Commits
    }
preview-discards-nothing = Findet nichts zu verwerfen
preview-sends =
    { $count ->
        [0] Sendet keinen Commit an { $to }
        [one] Sendet { $count } Commit an { $to }
       *[other] Sendet { $count } Commits an { $to }
    }
preview-overwrites =
    { $count ->
        [one] Überschreibt dort { $count } Commit
       *[other] Überschreibt dort { $count } Commits
    }
preview-last-fetch = Stand des letzten Fetch
preview-runs = Führt { $name } aus
preview-script = Skript
preview-cut = Nur der Anfang wird gezeigt.
preview-more = und { $count } weitere

## Where it comes from

context-prompt = Du
context-said = Agent
context-branch = Branch
context-tmux = tmux { $pane }
context-age = Laufzeit { $length }
context-approved = { $count } freigegeben
context-at-terminal = auch im Terminal gefragt

## Answers

answer-approve = Freigeben
answer-hold = Halten zum Freigeben
answer-confirm = Ja, freigeben
answer-deny = Ablehnen
answer-with-message = Mit Nachricht ablehnen
answer-message = Was soll der Agent stattdessen tun?
answer-send = Ablehnen und senden
answer-recent = Mit einer früheren Nachricht ablehnen
answer-unconfirmed = Sayso hat deine Antwort nicht bestätigt. Bleibt diese Karte stehen, antworte noch einmal.
answer-too-late = Deine Antwort kam zu spät.
answer-dismiss = OK
edit-start = Befehl bearbeiten
edit-command = Befehl, der stattdessen läuft
edit-check = Prüfen
edit-done = Bearbeitet
edit-instead = Deine Fassung läuft statt
edit-undo = Rückgängig
edit-harmless = Das ginge ohne Nachfrage durch.
edit-approve = Änderung freigeben

## Questions and plans

question-choices-title = Frage beantworten
question-choices-badge = Frage
question-plan-title = Plan prüfen
question-plan-badge = Plan
question-several = Wähle alles Zutreffende
question-own = Oder in eigenen Worten
question-own-too = Sonstiges
question-send = Antwort senden
question-decline = Ablehnen
question-approve-plan = Plan freigeben
question-source = Quelltext anzeigen
question-formatted = Formatiert anzeigen
