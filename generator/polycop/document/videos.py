"""The sites whose videos can play inside a page."""

import re

_YOUTUBE = re.compile(
    r"(?:https?:)?//(?:youtu\.be/|(?:\w+\.)?youtube(?:-nocookie)?\.com/"
    r"(?:embed/|shorts/|live/|watch\?(?:[^#]*&)?v=))([\w-]{11})(?![\w-])"
)
_VIMEO = re.compile(r"(?:https?:)?//(?:www\.)?vimeo\.com/(\d+)(?:/(\w+))?/?(?:[?#]|$)")
_START = re.compile(r"[?&#](?:t|start)=(?:(\d{1,3})h)?(?:(\d{1,4})m)?(\d{0,6})")


def player_address(address: str) -> str:
    """What a frame must load to play the video of this page. Empty for any other address."""
    start = _START.search(address)
    hours, minutes, seconds = (int(part or 0) for part in (start.groups() if start else "000"))
    seconds += 3600 * hours + 60 * minutes
    if found := _YOUTUBE.match(address):
        query = f"?start={seconds}" if seconds else ""
        return f"https://www.youtube-nocookie.com/embed/{found[1]}{query}"
    if found := _VIMEO.match(address):
        key, moment = f"&h={found[2]}" if found[2] else "", f"#t={seconds}s" if seconds else ""
        return f"https://player.vimeo.com/video/{found[1]}?dnt=1{key}{moment}"
    return ""
