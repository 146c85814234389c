package dev.weft.ucx;

import dev.weft.api.Address;

/** One endpoint as its links see it. It refers to nothing of the engine, since a farewell outlives the endpoint. */
record Station(Worker worker, Address name, Address workerAddress) {
    byte[] greeting(int kind, long from, long to) {
        return new Greeting(kind, worker.closing, from, to, name, workerAddress).bytes();
    }
}
