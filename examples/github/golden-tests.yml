# Copy this to .github/workflows/, and set AGENT and TARGET. docs/how-to/gate-pull-requests.md explains it.
name: Golden tests

on:
  pull_request:
  push:
    branches: [main]

permissions: {}

concurrency:
  group: golden-tests-${{ github.ref }}
  cancel-in-progress: true

jobs:
  gate:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    permissions:
      contents: read
    # Values from GitHub reach the scripts only as variables, so a branch's name cannot become a command.
    env:
      AGENT: shop
      TARGET: python:agent.py:agent
      AFTERWORD_URL: ${{ vars.AFTERWORD_URL }}
      AFTERWORD_JUDGE: ${{ vars.AFTERWORD_JUDGE }}
    steps:
      # Fail, and don't skip: GitHub counts a skipped check as passed.
      - name: Stop where GitHub gives no secrets, as for a fork
        env:
          HAS_KEY: ${{ secrets.AFTERWORD_API_KEY != '' }}
        run: |
          if [ "$HAS_KEY" != true ]; then
            echo "::error::The secret AFTERWORD_API_KEY is missing. For a fork, review the change and push it to a branch here."
            exit 1
          fi

      - uses: actions/checkout@v5
        with:
          fetch-depth: 2 # The pull request as merged, and its first parent, which is the base branch.
          persist-credentials: false

      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"

      # requirements.txt is your agent's, with `afterword @ git+URL` in it.
      - name: Install
        run: |
          python -m venv .venv
          .venv/bin/pip install -r requirements.txt

      # The base has its own packages, so that an upgrade that breaks the agent is a new failure.
      - name: Install the base branch
        if: github.event_name == 'pull_request'
        continue-on-error: true
        run: |
          git worktree add --detach "$RUNNER_TEMP/base" HEAD^1
          cd "$RUNNER_TEMP/base"
          python -m venv .venv
          .venv/bin/pip install -r requirements.txt

      - name: Play the base branch
        if: github.event_name == 'pull_request'
        env:
          AFTERWORD_API_KEY: ${{ secrets.AFTERWORD_API_KEY }}
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
        run: |
          cd "$RUNNER_TEMP/base"
          # Failures are expected here. If nothing could be played, every failure counts in the next step.
          .venv/bin/afterword golden run --agent "$AGENT" --target "$TARGET" \
            --json > "$RUNNER_TEMP/baseline.jsonl" || true

      - name: Play the pull request
        if: github.event_name == 'pull_request'
        env:
          AFTERWORD_API_KEY: ${{ secrets.AFTERWORD_API_KEY }}
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
          BRANCH: ${{ github.head_ref }}
          LINK: ${{ github.event.pull_request.html_url }}
        run: |
          baseline=()
          if [ -s "$RUNNER_TEMP/baseline.jsonl" ]; then baseline=(--baseline "$RUNNER_TEMP/baseline.jsonl"); fi
          .venv/bin/afterword golden run --agent "$AGENT" --target "$TARGET" "${baseline[@]}" \
            --markdown "$RUNNER_TEMP/summary.md" --report --label="${BRANCH:0:200}" --link="$LINK"

      - name: Play main
        if: github.event_name == 'push'
        env:
          AFTERWORD_API_KEY: ${{ secrets.AFTERWORD_API_KEY }}
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
        run: |
          .venv/bin/afterword golden run --agent "$AGENT" --target "$TARGET" --report --main \
            --label="${GITHUB_SHA:0:7}" --link="$GITHUB_SERVER_URL/$GITHUB_REPOSITORY/commit/$GITHUB_SHA"

      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() && github.event_name == 'pull_request' }}
        with:
          name: summary
          path: ${{ runner.temp }}/summary.md
          overwrite: true
          retention-days: 1

  # Only this job may write, and it runs none of the agent's code.
  comment:
    needs: gate
    if: ${{ !cancelled() && github.event.pull_request.head.repo.full_name == github.repository }}
    runs-on: ubuntu-latest
    timeout-minutes: 5
    permissions:
      pull-requests: write
    steps:
      - uses: actions/download-artifact@v5
        continue-on-error: true
        with:
          name: summary

      - name: Add the comment, or update it
        env:
          GH_TOKEN: ${{ github.token }}
          NUMBER: ${{ github.event.pull_request.number }}
          MARK: <!-- afterword-golden-tests -->
        run: |
          [ -s summary.md ] || echo "## Golden tests: no verdict" > summary.md
          printf '\n%s\n' "$MARK" >> summary.md
          issues="repos/$GITHUB_REPOSITORY/issues"
          ids=$(gh api "$issues/$NUMBER/comments" --paginate \
            --jq '.[] | select(.user.login == "github-actions[bot]" and (.body | contains(env.MARK))) | .id')
          if [ -n "$ids" ]; then
            gh api --silent --method PATCH "$issues/comments/${ids%%$'\n'*}" --field body=@summary.md
          else
            gh api --silent "$issues/$NUMBER/comments" --field body=@summary.md
          fi
