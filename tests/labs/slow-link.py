"""Joins two interfaces of this network namespace, and delays every frame. Not every kernel has netem."""
import collections, select, socket, sys, time

ALL_PROTOCOLS, SOL_PACKET, PACKET_VNET_HDR = 3, 263, 15


def attach(name):
    end = socket.socket(socket.AF_PACKET, socket.SOCK_RAW, 0)
    # Carries over the note that a frame's checksum is still to be made.
    end.setsockopt(SOL_PACKET, PACKET_VNET_HDR, 1)
    end.bind((name, ALL_PROTOCOLS))
    return end


delay = float(sys.argv[3]) / 1000
left, right = attach(sys.argv[1]), attach(sys.argv[2])
waiting = collections.deque()
print('ready', flush=True)
while True:
    timeout = max(0, waiting[0][0] - time.monotonic()) if waiting else None
    for end in select.select([left, right], [], [], timeout)[0]:
        frame, (_, _, kind, _, _) = end.recvfrom(70000)
        if kind != socket.PACKET_OUTGOING:
            waiting.append((time.monotonic() + delay, right if end is left else left, frame))
    while waiting and waiting[0][0] <= time.monotonic():
        _, end, frame = waiting.popleft()
        end.send(frame)
