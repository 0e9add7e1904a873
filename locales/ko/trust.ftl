### Model-translated from English.

## What each scope lets through

trust-scope-once = 한 번만
trust-scope-batch = 일괄
trust-scope-kind = 이 종류
trust-scope-task = 이 작업
trust-scope-time = 일정 시간
trust-scope-project = 항상, 여기서
trust-scope-everywhere = 항상, 어디서나
trust-ends-once = 이 호출만 실행됩니다. 다음 호출은 다시 묻습니다.
trust-ends-batch = 각 호출은 표시된 그대로일 때만 한 번 통과합니다.
trust-ends-kind = 그 밖의 것은 계속 묻습니다. 에이전트의 차례가 끝나거나, 새 프롬프트가 오거나, 한 시간이 지나면 종료됩니다.
trust-ends-task = 위험한 단계와 그 밖의 원격 변경 및 도구는 계속 묻습니다. 에이전트의 차례가 끝나거나, 새 프롬프트가 오거나, 한 시간이 지나면 종료됩니다.
trust-ends-time = 위험한 단계는 계속 묻습니다. 이 세션에서 새 프롬프트가 와도 시간이 다 될 때까지 유지됩니다.
trust-ends-project = 이 내용을 정책에 저장합니다. 삭제할 때까지 이 프로젝트에서 일치하는 호출은 통과합니다.
trust-ends-everywhere = 이 내용을 정책에 저장합니다. 삭제할 때까지 모든 프로젝트에서 일치하는 호출은 통과합니다.
trust-lets-through = 묻지 않고 통과
trust-local = 알 수 없는 프로그램과 스크립트, 설치, 프로젝트 밖의 변경, 웹 페이지 읽기를 포함한 이 컴퓨터에서의 단계
trust-effect-write = 프로젝트 밖의 파일 변경
trust-effect-run = 인라인 스크립트와 프로젝트 밖의 코드 실행
trust-effect-git = 저장소의 검사 건너뛰기
trust-effect-install = 새 의존성 설치
trust-effect-network = 웹 페이지 읽기와 이 컴퓨터의 서버 호출
trust-effect-system = 프로세스 종료와 이 컴퓨터의 설정 변경
trust-effect-unknown = 알 수 없는 프로그램과 스크립트 실행
trust-kind-program = { $name } 실행(인수 무관)
trust-kind-tool = { $name } 도구 호출(인수 무관)
trust-kind-read = { $name } 읽기
trust-kind-change = { $name } 변경
trust-kind-critical = { $step }(위험)
trust-kind-site = { $name }에서 가져오기
trust-kind-remote = { $folder }에서 “{ $name }” 다시 실행
trust-kind-sandbox = 에이전트의 샌드박스 밖에서 실행

## Choosing a scope

trust-open-task = 이 작업 신뢰…
trust-open = 다른 승인 방법…
trust-how-far = 승인 범위
trust-how-long = 기간
trust-approve-once = 한 번만 승인
trust-approve-kind = 이 종류 승인
trust-approve-task = 작업 전체 승인
trust-approve-for = { $length } 동안 승인
trust-approve-always = 저장하고 승인
trust-hold-task = 길게 눌러 작업 승인
trust-held-denial = 앞서 거부한 대상입니다
trust-held-denial-detail = 에이전트가 같은 대상에 다시 접근하려 합니다. 다른 경로일 수도 있습니다.

## Batches

trust-siblings = 같은 응답의 호출 { $count }건
trust-siblings-review = { $count }건 더 검토
trust-sibling-own = 위의 호출
trust-sibling-runs = 포함됨
trust-sibling-left-out = 제외됨: 거부됩니다
trust-sibling-asks = 따로 묻습니다
trust-sibling-open = 열어서 확인 후 포함
trust-approve-several = { $count }건 승인
trust-deny-several = { $count }건 거부
trust-select = 선택
trust-select-all = 모두 선택
trust-select-one = 포함
trust-select-deny-only = 거부에만 포함됩니다. 승인은 따로 해야 합니다.
trust-selected = { $count }건 선택됨
trust-siblings-changed = 뒤따르는 호출이 바뀌었습니다. 다시 확인한 뒤 응답하세요.

## Sessions

trust-all-sessions = 모든 세션
trust-why-policy = 정책에 따름
trust-why-typed = /{ $mode } 입력으로 설정됨
trust-why-chosen = 기기에서 선택함
trust-why-all = 모든 세션에 대해 선택함
trust-why-project = 프로젝트의 정책이 더 엄격함
trust-mode-strict = 모든 것을 직접 승인합니다.
trust-mode-safe = 읽기와 허용 규칙에 있는 것만 통과합니다.
trust-mode-normal = 읽기와 일상 작업이 통과합니다.
trust-mode-open = 위험하거나 규칙이 막는 것을 빼고 모두 통과합니다.
trust-mode = 모드
trust-set-mode = 모드 설정
trust-until-ended = 종료할 때까지
trust-end-mode = 종료
trust-grant = 허가
trust-start-grant = 허가 시작
trust-grant-for-all = 위험한 단계는 계속 묻습니다. 지금 열려 있는 세션마다 허가가 따로 주어집니다.
trust-grants-suspended = 이 모드에서는 허가가 적용되지 않습니다.
trust-revoke = 철회
trust-revoke-all = 모든 허가 철회
trust-scoped = { $state }: { $scope }
trust-granted = 허가됨: { $scope }

## Away and pause

trust-away = 자리 비움
trust-go-away = 자리 비우기
trust-away-on = 자리 비움 상태입니다
trust-away-detail = 물어야 할 호출은 바로 거부되고 에이전트는 다른 일을 계속합니다. 돌아오면 요약을 받습니다.
trust-back = 돌아왔어요
trust-pause = 일시 중지
trust-start-pause = Sayso 일시 중지
trust-pause-on = Sayso가 일시 중지되었습니다
trust-pause-detail = 에이전트 자체의 확인 절차가 결정합니다. 거부 규칙은 그대로 적용됩니다. 확인 절차가 없는 에이전트와 안전 또는 엄격으로 설정한 세션은 Sayso가 계속 묻습니다.
trust-resume = 재개
trust-digest = 자리를 비운 동안
trust-digest-passed = { $count }건 통과
trust-digest-denied = { $count }건은 승인이 필요해 거부됨
trust-digest-blocked = { $count }건 차단
trust-digest-nothing = 승인이 필요한 일은 없었습니다.
trust-digest-times = { $count }회
trust-digest-more = 외 { $count }건
trust-digest-read = 확인
trust-away-over = 자리 비움이 끝났습니다
trust-away-usage = /away 8h처럼 30일 이내의 기간을 적어 주세요.
trust-not-shown = 여기에 표시되지 않아 따로 묻는 호출: { $count }건
trust-tap-to-leave-out = 번호를 누르면 그 호출은 제외되어 거부됩니다.
trust-away-end = /back으로 끝냅니다.
trust-minutes = { $count }분
trust-not-away = 자리 비움 상태가 아니었습니다.

## Shortcuts

trust-key-scopes = 작업 전체 승인 또는 범위 선택
trust-key-siblings = 뒤따르는 호출 검토
trust-key-select = 여러 건을 응답하도록 카드 선택
