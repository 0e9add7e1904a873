### Model-translated from English.

notice-test-title = Sayso erreicht dich
notice-test-body = So kommen die Anfragen deiner Agenten an.
notice-ready = Bereit für dich
notice-many = { $count } Anfragen warten auf dich
notice-finished = { $who } ist fertig.
notice-heading = { $kind }: { $who }
notice-who = { $agent } in { $folder }
notice-question = Frage
notice-critical = Kritisch
notice-approval = Freigabe nötig
notice-see-app = Öffne Sayso, um es zu sehen.

## Telegram

telegram-paired = Gekoppelt. Anfragen kommen hier an, zuerst eine zum Üben.
telegram-help = Um eine Anfrage mit einer Nachricht abzulehnen, antworte darauf, solange sie wartet.
telegram-not-paired = Du bist mit diesem Sayso nicht gekoppelt.
telegram-more-title = Weitere wartende Anfragen: { $count }
telegram-more-body = Sie folgen, sobald du diese beantwortest.
telegram-answer-at = Antworte in der App: { $link }
telegram-too-long = Das ist zu lang, um es ganz zu zeigen. Gib es in der App frei: { $link }
telegram-masked = Ein Geheimnis darin ist verdeckt. Gib es in der App frei: { $link }
telegram-reply-to-deny = Antworte, um mit einer Nachricht abzulehnen.
telegram-confirm = Das ist kritisch. Freigeben?
telegram-back = Zurück
telegram-approved = Freigegeben.
telegram-denied = Abgelehnt.
telegram-answer-in-app = Beantworte diese Anfrage in der App.
telegram-approve-in-app = Gib diese Anfrage in der App frei.
