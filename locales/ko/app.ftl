### Model-translated from English.

cancel = 취소
unreachable = Sayso가 응답하지 않았습니다.
unexpected = Sayso에 연결할 수 없습니다(HTTP { $status }).
unseen = 보이지 않거나 글자 방향을 바꾸는 문자
just-now = 방금
under-a-minute = 1분 미만

## Frame

screens-label = 화면
screens-pending = 대기 중
screens-sessions = 세션
screens-history = 기록
screens-devices = 기기
screens-more = 더 보기
screens-reload = 새로 고침
link-live = 연결됨
link-connecting = 연결 중
link-offline = 오프라인
mode-strict = 엄격 모드
mode-safe = 안전 모드
mode-normal = 일반 모드
mode-open = 개방 모드
risk-read = 읽기
risk-routine = 일상
risk-sensitive = 민감
risk-critical = 위험
banner-offline = 오프라인입니다. 다시 연결하는 중…
banner-offline-detail = 응답을 보내거나 저장해 둘 수 없으며, 화면의 내용이 최신이 아닐 수 있습니다.
banner-policy = 정책에 문제가 있습니다

## Pending

pending-waiting = 요청 { $count }건 대기 중
pending-empty = 대기 중인 요청이 없습니다
pending-empty-detail = 에이전트에게 승인이 필요하면 여기에 표시됩니다.
pending-unknown = Sayso를 찾는 중
pending-unknown-detail = 연결되는 대로 요청이 표시됩니다.
pending-recent = 최근 처리됨
pending-more = 더 보기({ $count }건 남음)

## The steps of a request

state-pending = 대기 중
state-approved = 승인됨
state-denied = 거부됨
state-expired = 만료됨
state-withdrawn = 철회됨
state-answered-at-terminal = 터미널에서 응답함
delivered = 전달됨
result-ran = 실행됨
result-failed = 실패
result-held-back = 차단됨

## Sessions

sessions-activity-waiting = 응답 대기 중
sessions-activity-working = 작업 중
sessions-activity-finished = 완료
sessions-activity-ended = 종료됨
sessions-empty = 아직 세션이 없습니다
sessions-empty-detail = 에이전트는 첫 메시지나 호출과 함께 여기에 표시됩니다.
sessions-calls = 호출 { $count }건
sessions-started = { $when } 시작
sessions-active = { $when } 활동
sessions-rules =
    { $count ->
        [0] 규칙 없음
       *[other] 규칙 { $count }개
    }
sessions-outcome-allow = 허용
sessions-outcome-ask = 확인
sessions-outcome-deny = 거부
sessions-answer = 응답

## History

history-outcome-allow = 통과
history-outcome-ask = 확인 요청
history-outcome-deny = 차단
history-empty = 아직 호출이 없습니다
history-empty-detail = 확인 여부와 관계없이 에이전트의 모든 호출이 여기에 표시됩니다.
history-older = 이전 기록 보기
history-search = 명령, 경로, 도구 검색
history-any-outcome = 모든 결과
history-any-risk = 모든 위험도
history-one-session = 세션 하나
history-all-sessions = 모든 세션 보기
history-no-match = 일치하는 항목이 없습니다
history-no-match-detail = 다른 검색어를 쓰거나 필터를 줄여 보세요.
history-proposed = 원래 제안
history-why = 이유
history-rule = 규칙
history-risk = 위험도
history-standing = 결과
history-message = 메시지
history-session = 세션
history-time = 시각

## Keyboard shortcuts

shortcuts-heading = 키보드 단축키
shortcuts-close = 닫기
shortcuts-on = 단축키 사용
shortcuts-note = 응답은 선택한 카드에 적용되며, 카드가 잠시 멈춰 있은 뒤에만 가능합니다.
shortcuts-select = 다음 또는 이전 카드 선택
shortcuts-approve-critical = 위험한 작업 승인
shortcuts-expand = 펼치기 또는 접기
shortcuts-cancel = 취소 또는 카드 선택 해제
shortcuts-screen = 화면 이동
shortcuts-search = 기록 검색
shortcuts-list = 이 목록 보기
