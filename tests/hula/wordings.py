"""Write a played round out as a person might, choosing at random among the ways to say each thing."""

from rummy.hula.rounds.round_state import write_story
from rummy.rules.definitions import HulaRules

SUITS = {"S": "♠ spades 스페이드", "H": "♥ hearts 하트", "D": "♦ diamonds 다이아", "C": "♣ clubs 클로버"}
WAYS = {
    "en": {
        "draw": "draw {}|drew {} from the stock|draws {}|take {} from the deck",
        "unseen": "draw|drew a card|draws ?|draws from stock",
        "take": "take {}|took {} from the discards|thank you {}|picks up {} from the discard pile",
        "meld": "meld {}|melded {}|registers with {}|meld: {}",
        "layoff": "lay off {} on {onto}|added {} to {onto}|laid {} off onto {onto}|put {} on {onto}|add {} -> {onto}",
        "discard": "discard {}|threw away {}|discarded {}|tosses {}",
        "stop": "stop|called stop|stop!",
        "special": "special|declares a special",
        "joker": "JK={}|joker ({})|joker for {}|JK[{}]",
        "then": ", |; | and |, then | and then |. | ",
        "number": "meld {}|{}",
        "line": "{who}: {}|{who} {}|- {who}: {}.|{n}.{who}: {}|{n}) {who} - {}|Turn {n}: {who}: {}|**{who}:** {}",
        "heading": "Turn {n}|=== Round {n} ===",
        "title": "Friday night Hula",
        "names": "me Mina Joon Ace Drew P6",
    },
    "ko": {
        "draw": "{} 뽑고|{}를 뽑았다|뽑기 {}|덱에서 {} 뽑음|{} 뽑아서",
        "unseen": "뽑고|한 장 뽑음|카드를 뽑았고|뽑기",
        "take": "{} 땡큐|{} 먹고|{}를 가져와서|땡큐 {}|{} 땡큐하고",
        "meld": "{} 등록|{}를 등록하고|등록 {}|{} 등록했음|{} 등록한 뒤",
        "layoff": "{onto}에 {} 붙임|{}를 {onto}에다 붙이고|붙이기 {} → {onto}|{onto} 옆에 {}을 붙였다",
        "discard": "{} 버림|{}를 버렸음|버리기 {}|{} 버렸어요",
        "stop": "스톱|스톱!|스탑 선언|스톱했다",
        "special": "특수 패|족보 선언",
        "joker": "조커={}|조커({})|조커 ({})|{} 대신 조커",
        "then": ", |, 그리고 |. ",
        "number": "{}번",
        "line": "{who}: {}|{who} {}|{n}.{who}: {}|• {who} : {}|{n}턴 {who}: {}|{who}는 {}",
        "heading": "{n}번째 턴|[{n}턴]",
        "title": "금요일 훌라",
        "names": "나 민아 준 지은 하은 사랑",
    },
}


def written_out(played, turns, seat, language, chance, titles=True):
    """Return the record that this seat could have typed. ``turns`` has each turn's seat, and its moves and tables."""
    ways, korean = WAYS[language], language == "ko"

    def say(what, *values, **others):
        return chance.choice(ways[what].split("|")).format(*values, **others)

    def card(name):
        if name.startswith("JK"):
            return say("joker", card(name[3:])) if "=" in name else chance.choice(["JK", "조커" if korean else "joker"])
        rank, (sign, english, hangul) = name[:-1], SUITS[name[-1]].split()
        spelt = f"{hangul} {rank}" if korean else f"{rank} of {english}"
        return chance.choice([name, name, name.lower() if name not in ("AS", "7S") else name, rank + sign, spelt])

    def move(player, made, table):
        if made.do == "draw" and player != seat:
            return say("unseen")
        shown = [each for each in table[made.meld] if "=" not in each] if made.do == "layoff" else []
        onto = chance.choice([say("number", made.meld), card(chance.choice(shown))]) if shown else ""
        return say(made.do, " ".join(map(card, made.cards)), onto=onto)

    me, *others = ways["names"].split()
    names = others[: played.rules.players - 1]
    names.insert(seat, me)
    story = write_story(played.record, played.rules)
    hand, upcard = story["hands"][seat], story["upcard"]
    lines = [say("title")] if titles else []
    for key, rule in HulaRules.settings().items():
        if key != "players" and getattr(played.rules, key) != rule.default:
            lines.append(f"{rule.korean.split(',')[0] if korean else key}: {getattr(played.rules, key)}")
    keys = ("순서", "손패", "첫 장") if korean else ("players", "hand", "upcard")
    listed = ", ".join(names[:-1]) + chance.choice([", ", "와 " if korean else " and "]) + names[-1]
    lines += [
        f"{key}: {text}" for key, text in zip(keys, (listed, " ".join(map(card, hand)), card(upcard)), strict=True)
    ]
    for number, (player, moves) in enumerate(turns, 1):
        if titles and number % 4 == 1:
            lines.append(say("heading", n=number))
        text = say("then").join(move(player, *each) for each in moves)
        who = names[player]
        lines.append(f"{who}: {text}" if who == "Drew" else say("line", text, who=who, n=number))
    return "\n".join(lines)
