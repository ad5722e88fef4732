// The floor: express that parses the body, verifies the token where there are keys, and does nothing else.
import { readFileSync } from 'node:fs';
import type { AddressInfo } from 'node:net';
import express from 'express';
import { createLocalJWKSet, type JSONWebKeySet, jwtVerify } from 'jose';

const { clients } = JSON.parse(readFileSync('config.json', 'utf8')) as { clients?: [{ jwks: JSONWebKeySet }] };
const keys = clients && createLocalJWKSet(clients[0].jwks);

const server = express()
  .post('/cds-services/:id', express.json({ limit: '32mb' }), async (request, response) => {
    if (keys) await jwtVerify(request.headers.authorization?.slice('Bearer '.length) ?? '', keys);
    response.json({ cards: [] });
  })
  .listen(0, '127.0.0.1', () => console.log(`http://127.0.0.1:${(server.address() as AddressInfo).port}`));
