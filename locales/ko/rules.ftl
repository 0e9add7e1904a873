### The Rules screen: suggestions, the builder and versions.

screens-rules = 규칙
problem-conflict = 그사이 정책이 바뀌어 아무것도 저장하지 않았습니다.

## The list

rules-new = 새 규칙
rules-yours = 내 규칙 ({ $count })
rules-order = 거부가 확인보다, 확인이 허용보다 우선합니다. 순서는 상관없습니다.
rules-empty = 아직 규칙이 없습니다
rules-empty-detail = 지금은 모드가 결정합니다. 요청에 답하면 여기에 규칙이 제안됩니다.
rules-search = 검색
rules-saved = 저장했습니다. 다음 호출부터 적용됩니다.
rules-draft = 아직 저장하지 않음
rules-continue = 계속 편집
rules-broken = 파일을 고치거나 버전을 복원하기 전에는 여기서 규칙을 바꿀 수 없습니다.
rules-mode-strict = 엄격
rules-mode-safe = 안전
rules-mode-normal = 일반
rules-mode-open = 개방
rules-mode-follows = 별도 모드 없음
rules-mode-save = 모드 변경

## Suggestions

rules-suggestions = 내 응답을 바탕으로 한 제안
rules-approved = { $count }번 승인, 거부한 적 없음
rules-denied = { $count }번 거부, 승인한 적 없음
rules-spares = 확인 요청 { $count }건을 줄일 수 있었음
rules-accept = 수락
rules-adjust = 수정
rules-dismiss = 무시
rules-accepted = 규칙에 추가했습니다
rules-dismissed = 다시 제안하지 않습니다
rules-undo = 실행 취소

## A rule as a sentence

rules-sentence = { $conditions }인 경우 { $verb }.
rules-sentence-except = { $conditions }인 경우 { $verb }. 단, { $exceptions }인 경우는 제외합니다.
rules-sentence-up-to = 위험도 { $risk }까지 적용됩니다.
rules-verb-allow = 허용합니다
rules-verb-ask = 확인을 요청합니다
rules-verb-deny = 거부합니다
rules-and = { $first }이고 { $second }
rules-or = { $first }이거나 { $second }
rules-either = { $first } 또는 { $second }
rules-not = ({ $conditions })에 해당하지 않는 호출
rules-brackets = ({ $conditions })
rules-if-command = 명령의 시작이 { $values }
rules-if-directory = 작업 위치가 { $values } 안
rules-if-tool = 도구가 { $values }
rules-if-server = 서버가 { $values }
rules-if-effect = 효과가 { $values }
rules-if-project = 프로젝트가 { $values } 안
rules-if-agent = 에이전트가 { $values }
rules-if-tool_type = 도구 유형이 { $values }
rules-if-target = 대상이 { $values }
rules-if-risk-at-most = 위험도가 { $values } 이하
rules-if-risk-at-least = 위험도가 { $values } 이상
rules-if-eq = { $name } 값이 { $values }
rules-if-contains = { $name } 값이 { $values } 포함 문자열
rules-if-glob = { $name } 값이 { $values } 형태
rules-if-regex = { $name } 값이 정규식 { $values }에 맞는 문자열
rules-if-lt = { $name } 값이 { $values } 미만
rules-if-le = { $name } 값이 { $values } 이하
rules-if-gt = { $name } 값이 { $values } 초과
rules-if-ge = { $name } 값이 { $values } 이상
rules-if-exists = { $name } 값이 있는 호출
rules-if-missing = { $name } 값이 없는 호출

## The builder

rules-edit = 규칙 편집
rules-back = 규칙 목록으로
rules-discard = 버리기
rules-conditions = 다음이 모두 맞을 때
rules-vacancy = 조건을 여기로 끌어오세요
rules-palette = 눌러서 추가하거나 원하는 곳으로 끌어 놓으세요
rules-group-kind = 그룹 종류
rules-move = { $name } 이동
rules-move-up = 위로
rules-move-down = 아래로
rules-moving-help = 위아래 화살표 키로 그룹 안팎으로 옮깁니다.
rules-moved = 이제 ‘{ $group }’의 { $position }번째입니다
rules-take-out = { $name } 빼기
rules-rivals = 한 호출이 같은 종류의 두 조건에 동시에 맞기는 어렵습니다.
rules-rivals-mend = 하나만 맞아도 됨
rules-suspended = 엄격 모드에서는 허용 규칙이 적용되지 않습니다.
rules-details = 이름, 메모, 적용 범위
rules-name = 이름
rules-why = 나와 에이전트가 볼 메모
rules-up-to = 허용할 최고 위험도
rules-save = 규칙 저장
rules-remove = 이 규칙 삭제
rules-remove-confirm = 삭제
rules-lack-condition = 조건을 추가하면 무엇이 달라지는지 볼 수 있습니다.
rules-lack-filling = 빈 그룹이 있습니다. 채우거나 빼세요.
rules-lack-conflict = 먼저 위에서 초안을 어떻게 할지 고르세요.
rules-conflict-changed = 이 규칙이 다른 곳에서 바뀌었습니다. 현재 내용:
rules-conflict-gone = 이 규칙이 다른 곳에서 바뀌었거나 삭제되었습니다.
rules-conflict-kept = 초안은 아래에 그대로 있습니다.
rules-conflict-replace = 덮어쓰기
rules-conflict-add = 새 규칙으로 만들기

## Kinds of conditions

rules-kind-any = 하나라도
rules-kind-all = 모두
rules-kind-not = 제외
rules-kind-command = 명령
rules-kind-directory = 폴더
rules-kind-tool = 도구
rules-kind-server = 서버
rules-kind-effect = 효과
rules-kind-risk = 위험도
rules-kind-argument = 인수
rules-kind-project = 프로젝트
rules-kind-agent = 에이전트
rules-kind-tool_type = 도구 유형
rules-kind-target = 대상
rules-hint-command = 명령의 첫 단어들입니다. 뒤에는 무엇이든 올 수 있습니다.
rules-hint-directory = 폴더와 그 안의 모든 것, 또는 파일 하나입니다. 상대 경로는 프로젝트에서 시작합니다.
rules-hint-tool = 에이전트나 MCP 서버가 쓰는 도구 이름입니다. *는 임의의 문자열입니다.
rules-hint-server = MCP 서버의 이름입니다. *는 임의의 문자열입니다.
rules-hint-effect = 어떤 도구를 쓰든 호출이 실제로 하는 일입니다.
rules-hint-risk = 허용할 때는 이 위험도 이하, 묻거나 거부할 때는 이 위험도 이상입니다.
rules-hint-argument = 호출 입력에 들어 있는 값입니다. 50은 숫자이고 "50"은 문자열입니다.
rules-hint-project = 세션의 프로젝트 또는 그 상위 폴더입니다.
rules-hint-agent = 호출을 하는 에이전트입니다.
rules-hint-tool_type = 모든 에이전트에 공통입니다.
rules-hint-target = 효과 옆에 표시되는 주소, 옵션 또는 이름입니다. 예: https://docs.rs/*
rules-type = 검색하거나 직접 입력
rules-done =
    { $count ->
        [0] 완료
        [1] 완료
       *[other] 완료 ({ $count })
    }
rules-effect-read = 읽기
rules-effect-write = 쓰기
rules-effect-delete = 삭제
rules-effect-run = 코드 실행
rules-effect-git = git 변경
rules-effect-install = 설치
rules-effect-network = 네트워크 사용
rules-effect-remote = 원격 변경
rules-effect-secret = 비밀 정보 접근
rules-effect-system = 시스템 변경
rules-effect-unknown = 알 수 없음
rules-tool_type-shell = 셸
rules-tool_type-read = 파일 읽기
rules-tool_type-write = 파일 쓰기
rules-tool_type-fetch = 주소 가져오기
rules-tool_type-web-search = 웹 검색
rules-tool_type-mcp = MCP
rules-tool_type-bookkeeping = 내부 관리
rules-tool_type-other = 기타
rules-argument-path = 인수 경로
rules-argument-test = 검사
rules-argument-value = 값
rules-argument-more = 검사 추가
rules-argument-fewer = 이 검사 빼기
rules-test-eq = 같음
rules-test-contains = 포함
rules-test-glob = 패턴 일치
rules-test-regex = 정규식
rules-test-lt = 미만
rules-test-le = 이하
rules-test-gt = 초과
rules-test-ge = 이상
rules-test-exists = 있음
rules-test-missing = 없음

## Trials

rules-try = 호출 시험
rules-try-type = 호출 종류
rules-try-hint = 판정만 하며 실행하지 않습니다.
rules-try-mcp = 서버와 도구를 쓰고, 인수가 있으면 JSON으로 이어 쓰세요.
rules-try-in = { $path }에서
rules-verdict-allow = 통과
rules-verdict-ask = 확인 요청
rules-verdict-deny = 거부
rules-impact = 달라졌을 호출
rules-impact-busy = 지난 호출을 다시 판정하는 중…
rules-impact-no-calls = 아직 비교할 지난 호출이 없습니다.
rules-impact-none = 달라지는 판정 없음
rules-impact-looser = { $count }건 완화
rules-impact-tighter = { $count }건 강화
rules-impact-looked = 최근 호출 { $count }건을 살펴봤습니다.
rules-impact-unjudged = 그중 { $count }건은 다시 판정하지 못했습니다
rules-impact-unjudged-why = 기록에는 비밀 정보와 긴 인수가 남지 않으며, 그 뒤로 파일이 바뀌었을 수도 있습니다.

## Versions

rules-versions = 버전
rules-versions-detail = 변경 내용을 보고 되돌리기
rules-version = 버전 { $number }
rules-in-file = 파일에서
rules-in-force = 적용 중
rules-did-not-load = 불러오지 못함
rules-restore = 이 버전 복원
rules-restore-title = 버전 { $number } 복원
rules-restore-changes = 달라지는 내용
rules-restore-hint = 현재 정책도 버전으로 남습니다.
rules-restore-confirm = 복원
