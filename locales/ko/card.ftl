### Model-translated from English.

action-shell = 명령 실행
action-read = 파일 읽기
action-list = 파일 목록 보기
action-search = 파일 검색
action-write = 파일 쓰기
action-edit = 파일 수정
action-fetch = 주소 가져오기
action-web-search = 웹 검색
action-mcp = MCP 도구 호출
action-bookkeeping = 도구 사용
action-question = 질문하기
action-other = 도구 사용

## The call

card-why = 멈춘 이유
card-rule = 규칙: { $name }
card-time-left = 남은 시간
card-folder = 폴더
card-pattern = 패턴
card-glob = 파일
card-shows = 표시 내용
card-matching-lines = 일치하는 줄
card-names-only = 파일 이름 또는 개수
card-server = 서버
card-tool = 도구
card-sandbox = 샌드박스
card-unsandboxed = 밖에서 실행하기를 요청함
card-argument = 인수: { $name }
card-content = 내용
card-old = 바꾸기 전
card-new = 바꾼 후
card-nothing = (비어 있음)
card-lines = { $count }줄
card-expand = 모두 펼치기
card-collapse = 접기
card-folded = { $count }자 더 보기
card-holds-unseen = 접힌 부분에 보이지 않는 문자가 있습니다.
card-as-sent = 호출 원본 보기
card-hide-as-sent = 호출 원본 숨기기
diff-changes = 변경 사항
diff-new-file = 새 파일
diff-unended = 파일 끝에 줄 바꿈 없음
diff-hunk = { $line }번째 줄

## What it will do

preview-heading = 실행하면 일어나는 일
preview-awaited = 어떤 일이 일어날지 확인하는 중…
preview-partial = Sayso가 전부 파악하지는 못했습니다. 표시된 것보다 더 많은 일이 일어날 수 있습니다.
preview-unknown = Sayso가 파악하지 못했습니다.
preview-deletes =
    { $count ->
        [0] 삭제할 파일 없음
       *[other] 파일 { $count }개 삭제
    }
preview-unrestorable = 파일 { $count }개는 Git으로 복구할 수 없음
preview-restorable = 나열된 항목은 Git으로 복구할 수 있음
preview-discards = 파일 { $count }개의 커밋하지 않은 작업을 버림
preview-drops = 커밋 { $count }개를 버림
preview-discards-nothing = 버릴 것이 없음
preview-sends =
    { $count ->
        [0] { $to }에 보낼 커밋 없음
       *[other] { $to }에 커밋 { $count }개 전송
    }
preview-overwrites = 그곳의 커밋 { $count }개를 덮어씀
preview-last-fetch = 마지막 fetch 기준
preview-runs = { $name } 실행
preview-script = 스크립트
preview-cut = 앞부분만 표시됩니다.
preview-more = 외 { $count }개

## Where it comes from

context-prompt = 나
context-said = 에이전트
context-branch = 브랜치
context-tmux = tmux { $pane }
context-age = 실행 시간 { $length }
context-approved = { $count }건 승인
context-at-terminal = 터미널에서도 묻는 중

## Answers

answer-approve = 승인
answer-hold = 길게 눌러 승인
answer-confirm = 예, 승인
answer-deny = 거부
answer-with-message = 메시지와 함께 거부
answer-message = 에이전트가 대신 무엇을 해야 하나요?
answer-send = 거부하고 보내기
answer-recent = 최근 메시지로 거부
answer-unconfirmed = Sayso가 응답을 확인하지 않았습니다. 이 카드가 남아 있으면 다시 응답하세요.
answer-too-late = 응답이 너무 늦었습니다.
answer-dismiss = 확인
edit-start = 명령 수정
edit-command = 대신 실행할 명령
edit-check = 검사
edit-done = 수정됨
edit-instead = 수정한 명령이 다음 대신 실행됩니다
edit-undo = 되돌리기
edit-harmless = 이 명령은 확인 없이 통과됩니다.
edit-approve = 수정본 승인

## Questions and plans

question-choices-title = 질문에 답하기
question-choices-badge = 질문
question-plan-title = 계획 검토
question-plan-badge = 계획
question-several = 해당하는 항목을 모두 고르세요
question-own = 또는 직접 입력
question-own-too = 그 밖의 의견
question-send = 답변 보내기
question-decline = 거절
question-approve-plan = 계획 승인
question-source = 원문 보기
question-formatted = 서식 적용해 보기
