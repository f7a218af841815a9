#!/usr/bin/env bash
# Installs TextAttack and the NLTK data that it needs into the given folder. Needs micromamba.
set -euo pipefail
peer=${1:?usage: setup_peer.sh FOLDER}
python3 -m venv "$peer"
"$peer/bin/pip" install torch==2.13.0
# TextAttack does not import under transformers 5.
"$peer/bin/pip" install textattack==0.3.11 transformers==4.57.6
micromamba create -y -p "$peer/conda" -c conda-forge --no-deps nltk_data
# NLTK looks in the environment's nltk_data, and wants files that only their owner can write to.
mkdir -p "$peer/nltk_data/corpora"
cp -r "$peer"/conda/lib/nltk_data/corpora/{wordnet,omw-1.4,stopwords} "$peer/nltk_data/corpora"
chmod -R go-w "$peer/nltk_data"
