"""The rule keys as a player thinks of them: in groups, with their Korean terms and other words for them."""

import difflib
from collections.abc import Iterable

from rummy.core.errors import nearest
from rummy.core.settings import word

# For each game: a group's heading, then its keys with their Korean terms.
GROUPS = {
    "hula": {
        "The deal (패 돌리기)": {
            "players": "인원",
            "hand_size": "손패 장수",
            "jokers": "조커",
            "reshuffles": "다시 섞기",
        },
        "Melds (등록)": {"ace": "에이스", "lone_seven": "7 단독 등록", "lone_seven_grows": "7에 붙이기"},
        "Taking a discard (땡큐)": {
            "thank_you": "땡큐",
            "thank_you_layoff": "붙이기 땡큐",
            "thank_you_lone_seven": "7 땡큐",
            "thank_you_upcard": "첫 장 땡큐",
        },
        "Stop (스톱)": {
            "stop_below": "스톱",
            "stop_needs_registration": "등록 후 스톱",
            "stop_tie_wins": "스톱 동점",
            "failed_stop_multiplier": "스톱박",
            "failed_stop_caller": "스톱 실패 벌점",
            "failed_stop_others": "스톱 실패 시 상대 벌점",
        },
        "Special hands (족보)": {
            "four_sevens": "7 포카드",
            "special_turn": "족보 선언",
            "low_hand": "로우",
            "high_hand": "하이",
            "special_multiplier": "족보 배수",
        },
        "Points and penalties (벌점)": {
            "seven_points": "7 점수",
            "joker_points": "조커 점수",
            "court_points": "그림 카드 점수",
            "seven_multiplier": "세븐박",
            "joker_multiplier": "조커박",
            "unregistered_multiplier": "미등록박",
            "hula_multiplier": "훌라 배수",
            "penalty_growth": "배수 증가",
            "penalty_stacking": "배수 중복",
        },
        "Stakes (정산)": {"stakes": "판돈", "thrower_pays": "땡큐박, 독박"},
    },
    "rummikub": {
        "The box (타일)": {"players": "인원", "rack_size": "받는 타일 수", "copies": "타일 벌 수", "jokers": "조커"},
        "Opening (등록)": {
            "opening_points": "등록 점수",
            "joker_may_open": "조커 등록",
            "play_after_opening": "등록 후 조합",
        },
        "A turn (차례)": {"table_joker": "조커 고정", "turn_seconds": "제한 시간", "penalty_tiles": "벌칙 타일"},
        "Scoring (점수)": {
            "joker_penalty": "조커 벌점",
            "unopened_penalty": "미등록 벌점",
            "blocked_scoring": "막힌 판 점수",
            "stakes": "판돈",
        },
    },
}
_OTHER_WORDS = {
    "stakes": "payout payoff payment bet money wager settlement 정산 내기",
    "thrower_pays": "discarder_pays feeder_pays",
    "court_points": "face_cards picture_cards",
    "table_joker": "locked_joker joker_lock",
    "players": "seats",
    "hand_size": "cards",
    "turn_seconds": "clock timer time_limit",
    "opening_points": "initial_meld",
}


def key_for(typed: str, known: Iterable[str], likeness: float) -> str | None:
    """The key that this is a spelling of, or a player's word for."""
    keys = list(known)
    terms = [(name, term) for game in GROUPS.values() for group in game.values() for name, term in group.items()]
    spellings = {word(each): name for name, term in terms for each in term.split(",")}
    spellings |= {each: name for name, words in _OTHER_WORDS.items() for each in words.split()}
    spellings = {each: name for each, name in spellings.items() if name in keys} | {name: name for name in keys}
    return next((spellings[each] for each in difflib.get_close_matches(typed[:60], spellings, 1, likeness)), None)


def help_with(typed: str, known: Iterable[str]) -> str:
    """The end of a message about an unknown rule."""
    keys = list(known)
    return nearest(key_for(typed, keys, 0.6) or typed, keys)
