screens-analytics = Statistik
analytics-period = Zeitraum
analytics-period-day = 24 Std.
analytics-period-week = 7 Tage
analytics-period-month = 30 Tage
analytics-period-year = Jahr
analytics-period-all = Alles
analytics-projects = Projekte
analytics-agents = Agenten
analytics-any-project = Alle Projekte
analytics-any-agent = Alle Agenten
analytics-no-project = Kein Projekt
analytics-empty = Keine Aufrufe in diesem Zeitraum
analytics-empty-detail = Wähle einen längeren oder lass einen Agenten arbeiten.
analytics-calls = Aufrufe
analytics-asked = Nachgefragt
analytics-waited = Wartezeit
analytics-over-time = Entwicklung
analytics-stopped = Angehalten
analytics-fate-passed = Durchgelassen
analytics-fate-approved = Freigegeben
analytics-fate-denied = Abgelehnt
analytics-fate-expired = Abgelaufen
analytics-fate-blocked = Blockiert
analytics-fate-unanswered = Ohne Antwort
analytics-as-table = Als Tabelle zeigen
analytics-most-approved = Am häufigsten freigegeben
analytics-most-denied = Am häufigsten abgelehnt
analytics-none = Nichts in diesem Zeitraum.
analytics-trips = Antwortzeit
analytics-trips-note = Der Median, vom Aufruf bis zur Antwort.
analytics-prompt-note = Eine Antwort im Agenten selbst zeigt sich erst, wenn der Aufruf gelaufen ist.
analytics-channel-browser = Browser
analytics-channel-terminal = Terminal
analytics-channel-telegram = Telegram
analytics-channel-prompt = Im Agenten
analytics-answers =
    { $count ->
        [one] { $count } Antwort
       *[other] { $count } Antworten
    }
analytics-person = Mensch { $time }
analytics-system = System { $time }
analytics-share = { $asked } nachgefragt · { $time } gewartet
analytics-idle = Regeln ohne Treffer
analytics-idle-note = Ein Treffer zählt auch, wenn etwas anderes den Aufruf entschieden hat.
analytics-no-idle = Jede Regel hatte einen Treffer.
analytics-rule-allow = Erlauben
analytics-rule-ask = Nachfragen
analytics-rule-deny = Ablehnen
analytics-never = Kein Treffer verzeichnet
analytics-last = Letzter Treffer am { $date }
analytics-since = Die Zahlen umfassen Aufrufe seit dem { $date }.
analytics-keeps-all = Das Protokoll behält jeden Aufruf.
analytics-keeps =
    { $count ->
        [one] Das Protokoll behält Aufrufe { $count } Tag lang.
       *[other] Das Protokoll behält Aufrufe { $count } Tage lang.
    }
analytics-partial = Ältere Aufrufe werden noch gezählt.
analytics-export = Alle exportieren
analytics-export-matching = Treffer exportieren
analytics-exporting = Export läuft …
analytics-export-broken = Der Export ist abgebrochen. Es wurde nichts gespeichert.
