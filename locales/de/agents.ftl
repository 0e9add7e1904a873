### Model-translated from English.

action-patch = Dateien ändern
action-several = Ein Werkzeug auf mehrere Ziele anwenden
patch-add = Neue Datei: { $path }
patch-replace = Ersetzt { $path }
patch-update = Ändert { $path }
patch-delete = Löscht { $path }
patch-move = Verschiebt { $path } nach { $destination }
patch-against-disk = Mit den gespeicherten Dateien vergleichen
