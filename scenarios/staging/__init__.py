"""From a situation to a scene: side tasks, long episodes and the reference behaviours."""
