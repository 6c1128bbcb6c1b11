# The Korean text of the three main reports, made by a model. The English sentence is the key.

? "# How likely is an opening meld?\n\nNothing can be laid off until a player has made a first meld, so every game starts with the same hope."
: "# 등록할 패가 들어올 확률은?\n\n등록을 해야 붙일 수 있습니다. 그래서 어느 판이든 같은 기대로 시작합니다."
"## Hula": "## 훌라"

? "**Hula: the {cards} cards dealt hold a meld {deal:%} of the time**, and {first_draw:%} after one draw. Both are exact, counted over all {deal:n} deals and all {first_draw:n} hands."
: "**훌라: 처음 받은 {cards}장으로 등록할 수 있는 확률은 {deal:%}입니다.** 한 장을 뽑으면 {first_draw:%}입니다. 둘 다 정확한 값으로, 각각 {deal:n}가지와 {first_draw:n}가지 패를 모두 센 것입니다."

? "The deal holds a meld {deal:rough%} of the time; one more card makes it {first_draw:rough%}"
: "처음 패로 등록할 확률은 {deal:rough%}, 한 장을 더 뽑으면 {first_draw:rough%}"
"cards held": "손에 든 장수"
"hands that hold a meld": "등록할 수 있는 패의 비율"
"### Which meld opens": "### 무엇으로 등록하나"

? "{kind:word}: in {holds:%} of deals, and the only meld in {only:%}"
: "{kind:word}: 처음 패의 {holds:%}에 있고, 이것뿐인 경우는 {only:%}"
"The most common opening: {kind:word}": "가장 흔한 등록: {kind:word}"
"### How each rule moves the odds": "### 규칙에 따라 확률이 어떻게 달라지나"

? "The largest change is {rule:word}: from {old:rough%} to {new:rough%}"
: "가장 큰 변화는 {rule:word}: {old:rough%} → {new:rough%}"
"deals that hold a meld": "처음 패로 등록할 확률"

? "The chance of a meld under every ace rule, by jokers in the deck and cards held:"
: "에이스 규칙, 덱의 조커 수, 손에 든 장수별 등록 확률입니다."
"### At the table": "### 실제 판에서는"

? "Real hands also take discards and throw cards away, and a round may end before a meld comes. Among steady players, {first:%} register in their first turn, and {late:%} never do."
: "실제로는 땡큐도 하고 카드도 버리며, 등록하기 전에 판이 끝나기도 합니다. 표준 실력끼리 칠 때 첫 차례에 등록하는 비율은 {first:%}, 끝내 등록하지 못하는 비율은 {late:%}입니다."

? "{first:rough%} of steady players register at once; {late:rough%} never do"
: "표준 실력이면 {first:rough%}가 바로 등록하고, {late:rough%}는 끝내 못 한다"
"own turn": "자기 차례"
"players registered": "등록한 사람의 비율"
"never registered": "끝내 미등록"

? "**Method and limits.** The exact figures count hands by their structure, rank by rank; nothing is sampled. They are for cards kept without discarding. The figures from play follow one seat of each game, every seat in turn."
: "**방법과 한계.** 정확한 값은 표본을 뽑지 않고, 패를 숫자별 구조에 따라 센 것입니다. 카드를 버리지 않고 모은다고 가정합니다. 실제 판의 수치는 판마다 자리를 돌아가며 한 사람씩 관찰한 것입니다."
"## Rummikub": "## 루미큐브"

? "**Rummikub: the {tiles} tiles dealt can open {deal:%} of the time** (at least {points} points; {deal:n} racks). The mean wait is {wait} draws."
: "**루미큐브: 처음 받은 타일 {tiles}개로 등록할 수 있는 확률은 {deal:%}입니다.** {points}점 이상 기준이고, 표본은 받침대 {deal:n}개입니다. 등록까지 뽑는 타일은 평균 {wait}개입니다."

? "{deal:rough%} of racks can open at once; the mean wait is {wait:rough} draws"
: "{deal:rough%}는 바로 등록할 수 있고, 등록까지 평균 {wait:rough}개를 뽑는다"
"tiles drawn": "뽑은 타일 수"
"racks that can open": "등록할 수 있는 받침대의 비율"

? "A turn without an opening is one draw, so the wait in draws is the wait in turns. Its tail:"
: "등록하지 못한 차례마다 한 개를 뽑으므로, 뽑은 개수가 곧 기다린 차례 수입니다. 오래 기다릴 확률은 다음과 같습니다."
"### At least 30, or more than 30?": "### 30점 이상인가, 30점 초과인가"

? "The publisher asks for at least 30 points, and the Korean guide for more than 30. From the deal that is {at_30:%} against {at_31:%}, because {just:%} of racks make exactly 30 and no more."
: "제작사 규칙은 30점 이상, 한국어 안내서는 30점 초과입니다. 처음 타일로 등록할 확률은 각각 {at_30:%}, {at_31:%}입니다. 딱 30점까지만 만들 수 있는 받침대가 {just:%}이기 때문입니다."

? "{at_30:rough%} of racks reach 30 points, and {at_31:rough%} reach 31"
: "30점을 만들 확률은 {at_30:rough%}, 31점은 {at_31:rough%}"
"points needed to open": "등록에 필요한 점수"
"### Jokers on the rack": "### 받침대에 조커가 있을 때"

? "Jokers held: {jokers}. Can open: {chance:%}"
: "조커 {jokers}개일 때 등록 확률: {chance:%}"

? "Without a joker, {chance:rough%} of racks can open"
: "조커가 없으면 등록 확률은 {chance:rough%}"

? "**Method and limits.** Racks are dealt at random, and an exact solver finds each one's best opening. The wait assumes that the game goes on for as long as it takes."
: "**방법과 한계.** 타일을 무작위로 나눈 뒤, 받침대마다 가장 좋은 등록을 정확하게 계산했습니다. 기다리는 동안 게임이 끝나지 않는다고 가정합니다."

? "# How often does the deck run out?\n\nIt depends on the rules, and on who is playing. Each figure below is for a whole table of one kind of player: `random` moves by chance, a `beginner` plays what is obvious, and `steady` is a sensible player."
: "# 더미는 얼마나 자주 바닥날까?\n\n규칙에 따라, 또 누가 치느냐에 따라 다릅니다. 아래 수치는 모두 같은 유형끼리 친 결과입니다. `random`(무작위)은 아무렇게나 치고, `beginner`(초보)는 눈에 보이는 대로 치며, `steady`(표준)는 상식적으로 칩니다."

? "**Hula: how often the stock runs out, among {players} steady players: {steady:%}.** Among beginners, who never call stop: {beginner:%}. Each is from {steady:n} rounds."
: "**훌라: 표준 실력 {players}명이 칠 때 더미가 바닥나는 비율은 {steady:%}입니다.** 스톱을 하지 않는 초보끼리는 {beginner:%}입니다. 각각 {steady:n}판의 결과입니다."

? "The stock runs out in {few:rough%} of rounds with {fewest} players, and {many:rough%} with {most}"
: "더미가 바닥나는 비율은 {fewest}명일 때 {few:rough%}, {most}명일 때 {many:rough%}"
"rounds in which the stock runs out": "더미가 바닥난 판의 비율"
"### It depends on how the table plays": "### 어떻게 치느냐에 달려 있다"

? "From {low:rough%} at a table of {least:word} to {high:rough%} at a table of {most:word}"
: "{least:word}끼리는 {low:rough%}, {most:word}끼리는 {high:rough%}"

? "A call of stop ends a round early. Here are the same steady players, with four habits of calling it:"
: "스톱을 하면 판이 일찍 끝납니다. 같은 표준 실력에서 스톱 습관만 네 가지로 바꾼 결과입니다."
"### How rounds end, and when": "### 판은 언제, 어떻게 끝나나"

? "The most common ending among steady players: {ending:word}, {share:rough%}"
: "표준 실력끼리 칠 때 가장 흔한 결말: {ending:word}, {share:rough%}"
"share of rounds": "판의 비율"

? "Their rounds last {turns} turns on average, counting every player's, and leave {left} cards in the stock."
: "한 판은 모두의 차례를 합쳐 평균 {turns}차례이고, 더미에는 평균 {left}장이 남습니다."

? "A steady table's round lasts {turns:rough} turns on average"
: "표준 실력끼리 치면 한 판은 평균 {turns:rough}차례"
"turns in the round": "한 판의 차례 수"

? "A steady table leaves {left:rough} cards in the stock on average"
: "표준 실력끼리 치면 더미에 평균 {left:rough}장이 남는다"
"cards left in the stock": "더미에 남은 장수"
"### Under other readings of the rules": "### 규칙을 다르게 해석하면"

? "The guide leaves some rules unclear. Here each is read another way, one at a time, at a steady table."
: "안내서에는 분명하지 않은 규칙이 있습니다. 표준 실력끼리 치면서 하나씩 다르게 해석해 보았습니다."

? "**Method and limits.** A round counts as run out when it ends for want of stock, after any reshuffles. A player who goes out with the last card does not count. People play otherwise than bots, so trust the range more than any one figure."
: "**방법과 한계.** 다시 섞기를 다 쓰고도 뽑을 카드가 없어 끝난 판만 셉니다. 마지막 카드를 뽑아 패를 턴 판은 세지 않습니다. 사람은 봇과 다르게 치므로, 수치 하나보다는 범위를 보세요."

? "**Rummikub: how often the game blocks, among beginners: {novice:%}. Among players who find the best move: {best:%}.** How often the pool empties: {novice_pool:%} and {best_pool:%}. Each is from {best:n} games."
: "**루미큐브: 아무도 내지 못해 게임이 막히는 비율은 초보끼리 {novice:%}, 최선의 수를 찾는 사람끼리 {best:%}입니다.** 더미가 바닥나는 비율은 각각 {novice_pool:%}, {best_pool:%}입니다. 각각 {best:n}판의 결과입니다."

? "An empty pool is not a blocked game: play goes on until everyone passes in a row. A `beginner` only adds tiles to sets. A `rearranger` takes apart up to so many table sets in one move. `fallible` can run out of time; its time model is an assumption, not a measurement."
: "더미가 바닥나도 모두가 연달아 패스할 때까지 게임은 이어집니다. `beginner`는 세트에 타일을 붙이기만 합니다. `rearranger`는 한 번에 정해진 수까지 세트를 풀어 재배치합니다. `steady`는 늘 최선의 수를 둡니다. `fallible`은 시간을 넘길 수 있는데, 그 시간 모형은 측정값이 아니라 가정입니다."

? "Beginners block {novice:rough%} of games, and perfect rearrangers {best:rough%}"
: "게임이 막히는 비율은 초보끼리 {novice:rough%}, 완벽하게 재배치하면 {best:rough%}"
"share of games": "게임의 비율"
"### By players and by preset": "### 인원과 기본 규칙별"

? "Players who take one set apart block {few:rough%} of games with {fewest} at the table, and {many:rough%} with {most}"
: "세트 하나만 푸는 사람끼리 막히는 비율은 {fewest}명일 때 {few:rough%}, {most}명일 때 {many:rough%}"

? "The presets as they come, without your changes:"
: "직접 바꾼 내용을 넣지 않은, 기본 제공 규칙 그대로의 결과입니다."
"### Game length, and the first seat": "### 게임 길이와 선의 이점"

? "A game takes {novice:rough} turns among beginners, and {best:rough} among perfect rearrangers"
: "한 게임은 초보끼리 {novice:rough}차례, 완벽하게 재배치하면 {best:rough}차례"
"turns in a game, counting every player's": "한 게임의 차례 수(모두 합산)"

? "In an average game among steady players, and against the others' mean, sitting first {edge:gain}."
: "최선의 수를 찾는 사람끼리 할 때, 선은 나머지의 평균보다 한 게임에 {edge:gain}입니다."

? "The first seat wins {first:rough%} of games; an even share is {even:.1%}"
: "선의 승률은 {first:rough%}, 공평하다면 {even:.1%}"
"seat {seat}": "{seat}번째 자리"
"games won": "승률"

? "# What does hoarding 7s or jokers cost?\n\nA hula, going out in the very turn you register, multiplies everyone else's points. So Hula players are tempted to hold back their 7s and jokers, and those are the cards that multiply their own points if someone else goes out first."
: "# 7이나 조커를 들고 있으면 얼마나 손해일까?\n\n등록하는 바로 그 차례에 패를 다 터는 훌라를 하면 다른 사람의 벌점이 불어납니다. 그래서 7과 조커를 들고 있고 싶어지지만, 남이 먼저 끝내면 바로 그 카드가 내 벌점을 몇 배로 만듭니다."

? "This report is about Hula. For what holding a joker costs in Rummikub, run `rummy report rummikub-tactics`."
: "이 보고서는 훌라에 관한 것입니다. 루미큐브에서 조커를 들고 있는 비용은 `rummy report rummikub-tactics`로 확인하세요."

? "**Hula: in an average round, holding 7s for your first {turns} turns {sevens:cost}. Holding jokers {jokers:cost}.** That is against a steady player with the same cards in the same seat, over {sevens:n} deals. A steady player's mean score is {mean}."
: "**훌라: 처음 {turns}차례 동안 7을 들고 있으면 한 판 평균 {sevens:cost}, 조커를 들고 있으면 {jokers:cost}입니다.** 같은 자리에서 같은 패를 받은 표준 실력과 {sevens:n}번의 배분에서 비교했습니다. 표준 실력의 평균 벌점은 {mean}입니다."

? "The table matters. Among beginners, who never call stop, holding 7s {sevens:cost}, and holding jokers {jokers:cost}."
: "상대에 따라 다릅니다. 스톱을 하지 않는 초보들과 치면 7은 {sevens:cost}, 조커는 {jokers:cost}입니다."

? "These rules have no jokers, so two were added for every figure about jokers."
: "이 규칙에는 조커가 없어서, 조커에 관한 수치는 모두 두 장을 넣고 구했습니다."

? "Holding for {turns} turns changes your score by {sevens:+rough} points a round for 7s, and {jokers:+rough} for jokers"
: "{turns}차례 들고 있을 때 한 판의 벌점 변화: 7은 {sevens:+rough}점, 조커는 {jokers:+rough}점"
"turns held before giving up": "포기할 때까지 들고 있는 차례 수"
"extra points a round (low is good)": "한 판의 추가 벌점(낮을수록 좋음)"

? "The hoarder plays as the steady player does, except that it holds these cards for its first turns; it still goes out whenever it can. *Against the table* is your score less the others' mean, which is what decides a match."
: "들고 있는 쪽은 처음 몇 차례 그 카드를 내지 않을 뿐 표준 실력과 똑같이 치고, 패를 털 수 있으면 언제든 텁니다. *상대 평균 대비* 수치는 내 벌점에서 나머지의 평균을 뺀 것으로, 여러 판의 승부는 이것으로 갈립니다."

? "A joker adds {now} to a hand's sum here. If it added {points}, holding jokers {cost:cost}."
: "이 규칙에서 조커는 패의 합에 {now}점으로 들어갑니다. {points}점이라면 조커를 들고 있는 것은 {cost:cost}입니다."
"## By how many you were dealt": "## 처음 받은 장수별"

? "Extra points a round for holding {turns} turns. A player who was dealt none may still draw one."
: "{turns}차례 들고 있을 때 한 판의 추가 벌점입니다. 처음에 받지 않았어도 나중에 뽑을 수 있습니다."
"## Where the cost comes from": "## 손해는 어디에서 오나"

? "The largest part for 7s: {sevens:word}. For jokers: {jokers:word}"
: "가장 큰 몫은 7의 경우 {sevens:word}, 조커의 경우 {jokers:word}"

? "The parts add up to the whole. Where penalties multiply, each is charged its mean effect over the orders in which they could apply."
: "각 몫을 더하면 전체가 됩니다. 배수가 겹칠 때는 적용 순서를 모두 따져 평균 효과만큼 나누었습니다."
"## What comes back": "## 얻는 것은 무엇인가"

? "Your chance of a hula: holding 7s {sevens:shift}, and holding jokers {jokers:shift}. A card in your hand also takes no lay-offs. The table gives the hoarder's figure less the steady player's."
: "훌라 확률은 7을 들고 있으면 {sevens:shift}, 조커를 들고 있으면 {jokers:shift}입니다. 손에 든 카드에는 남이 붙일 수도 없습니다. 표는 들고 있는 쪽의 수치에서 표준 실력의 수치를 뺀 것입니다."
"## The chance of a ruinous round": "## 크게 잃을 확률"

? "Rounds of 100 points or more: {hoarder:rough%} if you hold 7s, {steady:rough%} if you do not"
: "벌점 100점 이상인 판: 7을 들고 있으면 {hoarder:rough%}, 바로 내면 {steady:rough%}"
"{points} points or more": "{points}점 이상"
"## Against other tables": "## 상대가 달라지면"

? "Against the table, hoarding clearly loses in {loses} of {cases} cases, and clearly gains in {gains}"
: "상대 평균 대비, {cases}가지 중 {loses}가지에서 뚜렷한 손해, {gains}가지에서 뚜렷한 이득"

? "A `counter` remembers the discards. An `expert` searches ahead; it is slow, so it plays fewer deals here, at a reduced effort."
: "`counter`는 버려진 카드를 기억합니다. `expert`는 수를 읽는데, 느리기 때문에 여기서는 탐색량과 판 수를 줄였습니다."

? "Against a table of {field:word}, holding 7s {sevens:cost}, and holding jokers {jokers:cost}."
: "상대가 {field:word}일 때, 상대 평균 대비 7은 {sevens:cost}, 조커는 {jokers:cost}입니다."
"## Under other readings of the rules": "## 규칙을 다르게 해석하면"

? "Each unclear rule is read another way, one at a time. Against the table, hoarding clearly loses in {loses} of these {cases} cases and clearly gains in {gains}; {unclear} show no clear difference."
: "분명하지 않은 규칙을 하나씩 다르게 해석했습니다. 상대 평균 대비, {cases}가지 중 {loses}가지에서 뚜렷한 손해, {gains}가지에서 뚜렷한 이득이고, {unclear}가지는 뚜렷한 차이가 없습니다."
"## Advice": "## 조언"

? "For each habit, the number of turns that did best above was measured again, against the table, on {cost:n} fresh deals. This is advice on holding blindly; for the hands in which holding does pay, see the report `hold-or-register`."
: "습관마다 위에서 가장 나았던 차례 수를 골라, 새 배분 {cost:n}번에서 상대 평균 대비로 다시 쟀습니다. 패를 보지 않고 무조건 들고 있는 경우의 조언입니다. 들고 있는 것이 이득인 패는 `hold-or-register` 보고서에 있습니다."

? "- **With {hold:word}: lay down at once.** The best wait (turns: {turns}) still {cost:cost}."
: "- **{hold:word}: 바로 내세요.** 가장 나은 {turns}차례 기다리기도 {cost:cost}입니다."

? "- **With {hold:word}: hold through turn {turns}, then lay down.** That {cost:cost}."
: "- **{hold:word}: {turns}차례까지 들고 있다가 내세요.** {cost:cost}입니다."

? "- **With {hold:word}: as you like.** The best wait (turns: {turns}) {cost:cost}."
: "- **{hold:word}: 어느 쪽이든 좋습니다.** 가장 나은 {turns}차례 기다리기는 {cost:cost}입니다."
"Rummy Lab reports": "Rummy Lab 보고서 (모델이 번역함)"

? "Rules: {names}. Seed {seed}. Brackets give 95% intervals."
: "규칙: {names}. 시드 {seed}. 괄호는 95% 신뢰구간입니다. 한국어 번역은 AI 모델이 했습니다."
"Exact counts of all hands.": "모든 패를 센 정확한 값입니다."

? "Sample for each estimate: {size} {of:word}."
: "수치마다의 표본 수({of:word}): {size}."
"never happened in {games} games": "{games}판에서 한 번도 없음"
"{never} (under {bound})": "{never}({bound} 미만)"
"{value} ({low} to {high})": "{value}({low} ~ {high})"
"makes no difference in {games} deals": "{games}번의 배분에서 차이 없음"

? "makes no clear difference ({low} to {high})"
: "뚜렷한 차이 없음({low} ~ {high})"
"costs {value} points ({low} to {high})": "{value}점({low} ~ {high}) 손해"
"gains {value} points ({low} to {high})": "{value}점({low} ~ {high}) 이득"

? "raises it by {value} percentage points ({low} to {high})"
: "{value}%p({low} ~ {high}) 상승"

? "lowers it by {value} percentage points ({low} to {high})"
: "{value}%p({low} ~ {high}) 하락"
"games": "판"
"deals": "배분"
"racks": "받침대"
"7 penalty": "7 배수"
"7s": "7"
"ace": "에이스"
"against the table": "상대 평균 대비"
"at any sum of 5 or less": "합이 5 이하면 무조건"
"steady": "표준(steady)"
"beginner": "초보(beginner)"
"random": "무작위(random)"
"counter": "카운터(counter)"
"hoarder": "들고 있기(hoarder)"
"blocked": "막힘"
"bot": "유형"
"cards": "장수"
"cards left in hand": "손에 남은 카드"
"cards that each opponent lays off": "상대 한 명이 붙인 장수"
"chance of waiting at least so long": "이만큼 이상 기다릴 확률"
"dealt": "받은 장수"
"draws": "뽑은 개수"
"every meld": "모든 등록 패"
"failed stop": "스톱 실패(독박)"
"going out": "패 털기"
"held back": "들고 있는 것"
"high or low": "A-2-3, Q-K-A"
"low": "A-2-3만"
"round the corner": "K-A-2도 가능"
"hula": "훌라"
"rummikub": "루미큐브"
"joker penalty": "조커 배수"
"jokers": "조커"
"lone 7": "7 한 장"
"measure": "항목"
"never": "하지 않음"
"not registered": "미등록"
"others' hulas, failed stops, specials": "남의 훌라, 스톱 실패, 특수 족보"
"own score": "내 벌점"
"players": "인원"
"pool empties": "더미 바닥"
"preset": "기본 규칙"
"reshuffles": "다시 섞기"
"rule": "규칙"
"run": "같은 무늬 연속"
"set": "같은 숫자"
"special": "특수 족보"
"stock runs out": "더미 바닥"
"stop": "스톱"
"the others' score": "상대의 벌점"
"these rules": "지금 규칙"
"when it is expected to pay": "이득이 예상될 때"
"whenever allowed": "할 수 있으면 언제나"
"won": "승률"
