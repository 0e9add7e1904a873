### Model-translated from English.

action-patch = Dateien ändern
action-several = Ein Werkzeug auf mehrere Ziele anwenden
patch-add = Neue Datei: { $path }
patch-replace = Ersetzt { $path }
patch-update = Ändert { $path }
patch-delete = Löscht { $path }
patch-move = Verschiebt { $path } nach { $destination }
patch-against-disk = Mit den gespeicherten Dateien vergleichen

sessions-activity-at-terminal = Wartet im Terminal
notice-at-terminal = { $who } fragt im eigenen Terminal. Antworten lässt sich nur dort.
gate-wait-is-over = Dein Zug wurde offen gehalten, solange ein Aufruf auf den Nutzer wartete. Hole sein Ergebnis jetzt mit dem Werkzeug `wait` ab und mache von dort aus weiter. Wiederhole den Aufruf nicht.
