"""Why an action was not done. Each message is written for the learner."""


class Refusal(Exception):
    pass


class NotFound(Refusal):
    pass


class TooLarge(Refusal):
    pass
