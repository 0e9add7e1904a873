### Model-translated from English.

standing-pending = 응답을 기다리는 중입니다.
standing-approved = { $device }에서 승인했습니다{ $reach }.
standing-edited = { $device }에서 수정하고 승인했습니다{ $reach }.
standing-denied = { $device }에서 거부했습니다.
standing-expired = 만료됨: 아무도 제때 응답하지 않았습니다.
standing-withdrawn = 철회됨: 에이전트가 더 이상 기다리지 않습니다.
standing-answered-at-terminal = 에이전트 자체의 확인 창에서 응답했습니다.
standing-some-device = 어떤 기기

## How far an approval reached: the `$reach` above

standing-for-batch = (이어지는 호출 포함)
standing-for-kind = (이 작업의 같은 종류 단계)
standing-for-task = (이 작업 전체)
standing-for-time = (일정 시간 동안)
standing-for-project = (이 프로젝트에서 항상)
standing-for-everywhere = (어디서나 항상)

## What happened next

sequel-ran = { $standing } 실행되었습니다.
sequel-failed = { $standing } 실행되었지만 실패했습니다.
sequel-ran-anyway = { $standing } 그런데도 실행되었습니다. 에이전트 자체의 확인 창에서 이미 승인되었기 때문입니다.
sequel-held-back = { $standing } 호출이 끝났거나 바뀌어서 응답이 적용되지 않았습니다.
sequel-delivered = { $standing } 에이전트에 전달되었습니다.
sequel-undelivered = { $standing } 아직 전달되지 않았습니다.
sequel-practice = { $standing } 연습이므로 아무것도 실행되지 않았습니다.

## The API's problems, by code

problem-not-paired = 이 기기는 페어링되지 않았거나 해제되었습니다. `sayso pair`를 실행해 페어링하세요.
problem-wrong-code = 코드가 틀렸거나 이미 사용되었거나 만료되었습니다. `sayso pair`를 실행해 새 코드를 받으세요.
problem-too-many-attempts = 틀린 코드를 너무 많이 입력했습니다. 1분 뒤에 다시 시도하세요.
problem-wrong-digest = 응답이 이 요청과 맞지 않습니다. 요청을 다시 읽어 보세요.
problem-silent-gate = 에이전트의 컴퓨터가 응답하지 않습니다. 컴퓨터가 켜져 있고 Sayso가 실행 중인지 확인한 뒤 다시 시도하세요.
problem-already-settled = 이미 처리되었습니다.
problem-not-found = 더 이상 존재하지 않습니다.
too-late = 너무 늦었습니다. { $standing }
