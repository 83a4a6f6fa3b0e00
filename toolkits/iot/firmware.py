from toolkits import World


def firmware(world: World) -> str:
    number = world.rng.randint
    return f"{number(1, 5)}.{number(0, 14)}.{number(0, 9)}"
