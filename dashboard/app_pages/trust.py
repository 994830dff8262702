import streamlit as st

st.title("Trust")
