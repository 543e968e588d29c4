# Start with `docker compose up -d`. Then `docker compose logs` shows the link that sets your password.
# The variables can go in a file called .env beside this one. See docs/self-hosting.md.
name: blankboard

services:
  blankboard:
    build: .
    restart: unless-stopped
    ports:
      - "${BLANKBOARD_PUBLISH:-127.0.0.1:8000}:8000"
    environment:
      BLANKBOARD_BASE_URL: "${BLANKBOARD_BASE_URL:-}"
    volumes:
      - data:/data
    read_only: true
    tmpfs:
      - /tmp
    cap_drop:
      - ALL
    security_opt:
      - no-new-privileges:true

volumes:
  data:
