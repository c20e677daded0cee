"""Redis's errors, in words that tell an operator what to mend."""

from redis import exceptions

from pencilpit.store import rights
from pencilpit.store.guard import REFUSED

NO_DATABASES = "it is a cluster, which has only database 0; take the number off the URL"


def cause_of(error: BaseException) -> str:
    said = str(error)
    code, _, rest = said.partition(" ")
    match error:
        case exceptions.OutOfMemoryError():
            return "Redis is out of memory"
        case exceptions.ReadOnlyError():
            return "it is a replica, and takes no writes"
        case exceptions.AuthenticationError() if "required" in said.lower():
            return "it needs a password; give it in the URL, as redis://USER:PASSWORD@HOST"
        case exceptions.AuthenticationError() if "without any password configured" in said:
            return "it has no password, and the URL gives one"
        case exceptions.AuthenticationError():
            return "the user name or the password is wrong, or the user is disabled"
    if code == REFUSED:
        return f"its ACL does not let this user use {rights.in_words(rest.split(','))}"
    if is_lack_of_rights(error):
        return f"its ACL refuses: {said}"
    if code == "MISCONF":
        return f"it cannot write to its disk, which may be full ({rest.partition('. ')[0]})"
    if "SELECT is not allowed in cluster mode" in said:
        return NO_DATABASES
    if "DB index is out of range" in said:
        return "it has no database of that number"
    return said or "Redis did not answer in time"


def is_lack_of_rights(error: BaseException) -> bool:
    """Redis 7.0 has other words for it inside a script."""
    in_a_script = ("ACL failure in script", "The user executing the script can't")
    return isinstance(error, exceptions.NoPermissionError) or str(error).startswith(in_a_script)


def is_an_answer(error: BaseException) -> bool:
    """Whether Redis was reached, and refused."""
    return isinstance(error, exceptions.ResponseError | exceptions.AuthenticationError)
