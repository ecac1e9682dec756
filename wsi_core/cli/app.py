"""Open the app in a browser."""

import argparse
import os
import sys
from importlib import import_module
from threading import Thread

from wsi_core.cli.options import add_model
from wsi_core.cli.output import say
from wsi_core.errors import WsiError


def configure(parser: argparse.ArgumentParser) -> None:
    add_model(parser)
    parser.add_argument("--port", type=int, metavar="N", help="default: 8501, or the next free one")
    parser.add_argument("--no-browser", action="store_true", help="only print the address")
    parser.add_argument(
        "--share", action="store_true", help="let others on the network explore, read-only"
    )
    parser.add_argument(
        "--host", metavar="ADDRESS", help="with --share, listen here (default: every interface)"
    )


def run(args: argparse.Namespace) -> None:
    import webbrowser

    from wsi_core.library import serving
    from wsi_core.storage.folders import find_model, read_manifest
    from wsi_core.storage.home import APP_ROOT

    if args.host and not args.share:
        raise WsiError("--host lets other people in, so it needs --share, which is read-only.")
    folder = find_model(args.model)
    read_manifest(folder)
    host = args.host or (serving.EVERY_INTERFACE if args.share else serving.LOOPBACK)
    os.environ[serving.MODEL_VARIABLE] = str(folder.resolve()) if args.model else ""
    os.environ[serving.SHARE_VARIABLE] = "1" if args.share else ""
    if args.share:
        os.environ["HF_HUB_OFFLINE"] = "1"  # no visitor can make this machine fetch an encoder
    # The socket queues the browser's first request, so both can start at the same time.
    with serving.listen(host, args.port) as listener:
        urls = serving.addresses(listener)
        print(*urls, sep="\n", flush=True)
        state = f"sharing {folder.name}, read-only" if args.share else "running"
        say(f"Sense Explorer is {state}. Press Ctrl+C to stop.")
        if not args.no_browser:
            Thread(target=webbrowser.open, args=urls[:1], daemon=True).start()
        sys.path.insert(0, str(APP_ROOT))  # the app lives beside the core, not in it
        import_module("pages.shared.server").serve(listener, args.share)
