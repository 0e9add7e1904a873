### Model-translated from English.

action-patch = 파일 변경
action-several = 여러 대상에 도구 사용
patch-add = 새 파일: { $path }
patch-replace = 덮어쓰기: { $path }
patch-update = 변경: { $path }
patch-delete = 삭제: { $path }
patch-move = 이동: { $path } → { $destination }
patch-against-disk = 디스크의 파일과 비교
