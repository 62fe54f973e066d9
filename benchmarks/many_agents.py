"""What the charts cost with 200 agents, each with ten criteria of its own.

    python -m benchmarks.many_agents FOLDER

FOLDER keeps the SQLite database, of 12,000 made-up conversations over 90 days.
"""

import sys
import time
from datetime import UTC, datetime
from pathlib import Path

from django.db import transaction

from afterword.server.bootstrap import open_installation
from afterword.settings import Settings
from benchmarks.scale import ZONE, logged_in
from benchmarks.scale_workload import RUBRIC, Traffic

AGENTS, SIZE = 200, 12_000
PATHS = [f"/api/v1/analytics/trends?time_zone={zone}" for zone in ("UTC", ZONE)]
PATHS += ["/", "/analytics", "/analytics/criteria", "/analytics/leaderboard"]


def seed():
    from afterword.server.grading.evaluations import history
    from afterword.server.setup.agents.models import Agent
    from afterword.server.setup.agents.schemas import NewAgent
    from afterword.server.setup.agents.services import create_agent
    from afterword.server.setup.rubrics.versions import change_rubric

    traffic = Traffic(SIZE, datetime.now(UTC))
    for number in range(Agent.objects.count(), AGENTS):
        criteria = [each | {"id": f"{each['id']}_{number}"} for each in RUBRIC["criteria"]]
        with transaction.atomic():
            agent = create_agent(NewAgent(id=f"agent-{number}", name=f"Agent {number}"))
            rubric = change_rubric(agent, RUBRIC | {"criteria": criteria}, "").config
            both = ((traffic.conversation(n), traffic.result(n, rubric)) for n in range(number, SIZE, AGENTS))
            history.store(agent, [history.Evaluated(*each, "openai:gpt-5-mini", 2) for each in both])


def main(folder):
    open_installation(Settings.model_validate({"home": folder, "database_url": None}))
    seed()
    client = logged_in()
    for path in PATHS:
        times = []
        for _ in range(2):
            began = time.process_time()
            response = client.get(path)
            times.append(time.process_time() - began)
        assert response.status_code == 200, path
        print(f"{path:50} {min(times) * 1000:6.0f} ms of CPU {len(response.content) / 1000:8,.0f} kB")


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else sys.exit(__doc__))
