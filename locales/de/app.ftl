### Model-translated from English.

cancel = Abbrechen
unreachable = Sayso hat nicht geantwortet.
unexpected = Sayso ist nicht erreichbar (HTTP { $status }).
unseen = Ein unsichtbares oder die Schreibrichtung änderndes Zeichen
just-now = gerade eben
under-a-minute = unter einer Minute

## Frame

screens-label = Ansichten
screens-pending = Offen
screens-sessions = Sitzungen
screens-history = Verlauf
screens-devices = Geräte
screens-more = Mehr
screens-reload = Neu laden
link-live = Live
link-connecting = Verbindet
link-offline = Offline
mode-strict = Strenger Modus
mode-safe = Sicherer Modus
mode-normal = Normaler Modus
mode-open = Offener Modus
risk-read = Lesen
risk-routine = Routine
risk-sensitive = Heikel
risk-critical = Kritisch
banner-offline = Offline. Verbinde neu…
banner-offline-detail = Antworten lassen sich weder senden noch für später speichern, und die Anzeige kann veraltet sein.
banner-policy = Die Richtlinie hat ein Problem

## Pending

pending-waiting =
    { $count ->
        [one] { $count } Anfrage wartet
       *[other] { $count } Anfragen warten
    }
pending-empty = Nichts wartet
pending-empty-detail = Wenn ein Agent dein Okay braucht, erscheint das hier.
pending-unknown = Sayso wird gesucht
pending-unknown-detail = Anfragen erscheinen, sobald die Verbindung steht.
pending-recent = Kürzlich erledigt
pending-more = Mehr anzeigen (noch { $count })

## The steps of a request

state-pending = Wartet
state-approved = Freigegeben
state-denied = Abgelehnt
state-expired = Abgelaufen
state-withdrawn = Zurückgezogen
state-answered-at-terminal = Im Terminal beantwortet
delivered = Zugestellt
result-ran = Ausgeführt
result-failed = Fehlgeschlagen
result-held-back = Zurückgehalten

## Sessions

sessions-activity-waiting = Wartet auf dich
sessions-activity-working = Arbeitet
sessions-activity-finished = Fertig
sessions-activity-ended = Beendet
sessions-empty = Noch keine Sitzungen
sessions-empty-detail = Ein Agent erscheint hier mit seiner ersten Nachricht oder seinem ersten Aufruf.
sessions-calls =
    { $count ->
        [one] { $count } Aufruf
       *[other] { $count } Aufrufe
    }
sessions-started = { $when } gestartet
sessions-active = { $when } aktiv
sessions-rules =
    { $count ->
        [0] keine Regeln
        [one] { $count } Regel
       *[other] { $count } Regeln
    }
sessions-outcome-allow = Erlauben
sessions-outcome-ask = Fragen
sessions-outcome-deny = Ablehnen
sessions-answer = Antworten

## History

history-outcome-allow = Durchgelassen
history-outcome-ask = Nachgefragt
history-outcome-deny = Blockiert
history-empty = Noch keine Aufrufe
history-empty-detail = Hier steht jeder Aufruf eines Agenten, mit oder ohne Nachfrage.
history-older = Ältere anzeigen
history-search = Befehle, Pfade und Tools suchen
history-any-outcome = Jedes Ergebnis
history-any-risk = Jedes Risiko
history-one-session = Eine Sitzung
history-all-sessions = Alle Sitzungen anzeigen
history-no-match = Keine Treffer
history-no-match-detail = Versuche andere Wörter oder weniger Filter.
history-proposed = Vorschlag
history-why = Grund
history-rule = Regel
history-risk = Risiko
history-standing = Ergebnis
history-message = Nachricht
history-session = Sitzung
history-time = Zeit

## Keyboard shortcuts

shortcuts-heading = Tastenkürzel
shortcuts-close = Schließen
shortcuts-on = Diese Tastenkürzel verwenden
shortcuts-note = Antworten gelten der ausgewählten Karte, und erst, wenn sie einen Moment stillstand.
shortcuts-select = Nächste oder vorige Karte auswählen
shortcuts-approve-critical = Kritische Aktion freigeben
shortcuts-expand = Auf- oder zuklappen
shortcuts-cancel = Abbrechen oder Auswahl aufheben
shortcuts-screen = Zu einer Ansicht wechseln
shortcuts-search = Verlauf durchsuchen
shortcuts-list = Diese Liste anzeigen
