### Model-translated from English.

action-patch = 파일 변경
action-several = 여러 대상에 도구 사용
patch-add = 새 파일: { $path }
patch-replace = 덮어쓰기: { $path }
patch-update = 변경: { $path }
patch-delete = 삭제: { $path }
patch-move = 이동: { $path } → { $destination }
patch-against-disk = 디스크의 파일과 비교

sessions-activity-at-terminal = 터미널에서 대기 중
notice-at-terminal = { $who }: 자체 터미널에서 묻고 있습니다. 그곳에서만 답할 수 있습니다.
gate-wait-is-over = 호출이 사용자의 응답을 기다리는 동안 턴을 열어 두었습니다. 이제 `wait` 도구로 결과를 받아 이어서 진행하세요. 같은 호출을 다시 하지 마세요.
