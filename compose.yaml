services:
  lab:
    build: .
    image: somalab
    ports:
      # SOMALAB_PUBLISH=8000 lets other computers in.
      - "${SOMALAB_PUBLISH:-127.0.0.1:8000}:8000"
    volumes:
      - data:/data
    restart: unless-stopped
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]

volumes:
  data:
