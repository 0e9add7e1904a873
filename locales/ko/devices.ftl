### Model-translated from English.

pair-heading = 에이전트가 묻고, 결정은 내가.
pair-instruction = 이 브라우저를 페어링하려면 Sayso가 설치된 곳에서 아래 명령을 실행한 뒤, 링크를 열거나 코드를 입력하세요.
pair-code = 페어링 코드
pair-device-name = 이 기기의 이름
pair-submit = 페어링
pair-working = 페어링 중…
pair-revoked = 이 브라우저는 더 이상 페어링되어 있지 않습니다.
pair-browser = 브라우저
pair-browser-on = { $system }의 { $browser }

## Devices

devices-intro = 이 기기들은 모든 요청을 보고 응답할 수 있습니다.
devices-terminal = 터미널
devices-current = 이 기기
devices-paired = { $when } 페어링
devices-seen = 마지막 접속: { $when }
devices-revoke = 해제
devices-revoke-named = { $name } 해제
devices-confirm = 예, 해제
devices-invite = 다른 기기 페어링
devices-invitation = 다른 기기에서 이 링크를 열거나 코드를 입력하세요. 한 번만 쓸 수 있습니다.

## Notifications

push-title = 알림
push-welcome = 페어링되었습니다. 이제 Sayso의 알림을 받을 수 있는지 확인하세요.
push-off = Sayso를 닫아 두어도 요청이 대기 중이면 알림을 받습니다.
push-on = 요청이 대기 중이면 이 기기로 알림이 옵니다.
push-turn-on = 알림 켜기
push-turn-off = 끄기
push-test = 테스트 보내기
push-test-sent = 테스트 알림을 보냈습니다. 도착했나요?
push-arrived = 도착함
push-missing = 오지 않음
push-missing-advice = 집중 모드나 방해 금지 모드를 확인하고, 시스템에서 이 앱이나 브라우저의 알림이 허용되어 있는지 확인하세요.
push-ready = 준비되었습니다. 연습 요청으로 응답 방법을 익혀 보세요. 아무것도 실행되지 않습니다.
push-practice = 연습 요청 해 보기
push-done = 나중에
push-dismissed = 알림이 허용되지 않았습니다.
push-refused = 이 브라우저에서 구독하지 못했습니다: { $why }
push-obstacle-insecure = 알림에는 HTTPS 주소가 필요합니다. 방법은 “sayso pair --help”를 실행해 확인하세요.
push-obstacle-install = iPhone과 iPad는 홈 화면에 있는 앱에만 알림을 보냅니다. Sayso를 홈 화면에 추가하고 다시 페어링하세요.
push-obstacle-unsupported = 이 브라우저는 알림을 받을 수 없습니다. Telegram으로 받으려면 “sayso pair --telegram”을 실행하세요.
push-obstacle-blocked = Sayso의 알림이 차단되어 있습니다. 브라우저나 시스템 설정에서 허용하세요.
push-device-on = 알림 켜짐
push-device-off = 알림 꺼짐
push-device-sent = 마지막 알림: { $when }
push-device-failed = 마지막 알림이 실패했습니다({ $when }). { $why }
push-install-heading = Sayso를 홈 화면에 추가하세요
push-install-why = 그래야 알림을 받을 수 있습니다.
push-install-share = Safari의 도구 막대나 메뉴에서 ‘공유’를 탭하세요.
push-install-add = ‘홈 화면에 추가’를 탭하세요.
push-install-open = 홈 화면에서 Sayso를 여세요.
push-install-code = 코드를 물으면 이 코드를 입력하세요. 5분 동안 유효합니다.
push-install-skip = 알림 없이 이 브라우저에서 사용
