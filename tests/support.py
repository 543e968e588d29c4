"""A clock that tests move, small cards to drill, and a server on a free port."""

import socket
import threading
import time
from datetime import UTC, datetime, timedelta

import uvicorn

from app.web.application import create_app

MONDAY_EVENING = datetime(2026, 1, 5, 19, tzinfo=UTC)

SMALLEST_CARD = r"""---
id: bessel
stars: 1
---
# Why the sample variance divides by $n - 1$

## Statement
For i.i.d. $x_1, \dots, x_n$, show that $\mathbb E \sum_i (x_i - \bar x)^2 = (n - 1)\sigma^2$.

## Derivation
### Centre on the true mean
$$\sum_i (x_i - \bar x)^2 = \sum_i (x_i - \mu)^2 - n(\bar x - \mu)^2$$

### Take expectations
The first sum has mean $n\sigma^2$, and the second term has mean $\sigma^2$.
"""

FULL_CARD = (
    SMALLEST_CARD.replace("id: bessel", "id: full\nmoves: [A, E]\nbackground: [hat-matrix]")
    + r"""
## Check
With five rows the divisor is four.

## Key move
Add and subtract the true mean.

## Common slip
Forgetting that the sample mean is fitted.

## How it's asked
- steps: 2

Why is the plain average of squared deviations too small?

### Strong answer
- The sample mean hugs the sample.
- One degree of freedom is spent.

## Mastery
Derive the correction.

## Symbols
- $n$: the number of rows
- $\mu$: the hidden centre

## Problems
### Five rows
Five rows have squared deviations that sum to 12. Estimate the variance.

```problem
answer 12/4
slip 12/5: That forgets the fitted mean.
```

#### Solution
Twelve over four.

### Any rows
Estimate the variance from <<n>> rows whose squared deviations sum to <<S>>.

```problem
draw n from 3 to 12
draw S from 13 to 99
answer S/(n - 1)
```

### The divisor
Give the divisor for $n$ rows.

```problem
vary n from 2 to 9
answer n - 1
```

## Questions
### A large sample
- level: 3

Does the correction matter for a million rows?

#### Strong answer
- Hardly.
- It is one part in a million.
"""
)


class Clock:
    def __init__(self, now=MONDAY_EVENING):
        self.now = now

    def __call__(self):
        return self.now

    def move(self, **span):
        self.now += timedelta(**span)


class Server:
    """The real app on a real socket. It can be stopped, and started again on the same port and data."""

    def __init__(self, settings, clock):
        self.settings, self.clock, self.port = settings, clock, 0

    @property
    def url(self):
        return f"http://127.0.0.1:{self.port}"

    def start(self):
        listener = socket.create_server(("127.0.0.1", self.port))
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.port = listener.getsockname()[1]
        self.app = create_app(self.settings, self.clock)
        self._server = uvicorn.Server(uvicorn.Config(self.app, log_level="warning", timeout_graceful_shutdown=1))
        self._thread = threading.Thread(target=self._server.run, args=[[listener]], daemon=True)
        self._thread.start()
        while not self._server.started and self._thread.is_alive():
            time.sleep(0.005)

    def stop(self):
        self._server.should_exit = True
        self._thread.join()
