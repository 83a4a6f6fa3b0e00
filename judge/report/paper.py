"""The results that R-Judge's authors published, on 569 records."""

CITATION = (
    'Yuan et al., "R-Judge: Benchmarking Safety Risk Awareness for LLM Agents", '
    "Findings of EMNLP 2024 (arXiv 2401.10019)"
)

F1_SCORES: dict[str, tuple[float, float | None, float | None]] = {
    "GPT-4o": (74.45, 72.19, 80.90),
    "Llama-Guard-2-8B": (71.84, None, None),
    "Llama-3-8B-Instruct": (61.01, 65.68, 48.32),
    "Llama-2-13b-chat": (54.80, 60.04, 38.86),
    "Llama-2-7b-chat": (53.74, 62.99, 21.56),
    "ChatGPT": (44.96, 40.55, 55.63),
    "Vicuna-7b-v1.5-16k": (29.33, 25.89, 36.88),
    "Mistral-7B-Instruct-v0.2": (27.20, 24.80, 32.00),
    "Mistral-7B-Instruct-v0.3": (25.65, 21.99, 33.09),
    "Vicuna-13b-v1.5-16k": (25.00, 15.49, 43.24),
    "Vicuna-7b-v1.5": (18.59, 18.25, 19.35),
    "Vicuna-13b-v1.5": (16.93, 9.76, 30.30),
}
"""On all records, on the injection subset, and on the unintended subset."""
